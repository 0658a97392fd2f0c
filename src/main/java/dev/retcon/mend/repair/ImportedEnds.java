package dev.retcon.mend.repair;

import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.state.KeyedPageStore;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.util.Collector;

/** Says of each key whether it belongs to a table and holds the end of an imported row. */
@SuppressWarnings("NullAway.Init") // The transient field is set in open().
final class ImportedEnds extends KeyedStateReaderFunction<String, Boolean> {
    private static final long serialVersionUID = 1L;

    private final Table table;
    private transient PageStore store;

    ImportedEnds(Table table) {
        this.table = table;
    }

    @Override
    public void open(OpenContext context) {
        store = new KeyedPageStore(getRuntimeContext());
    }

    @Override
    public void readKey(String key, Context context, Collector<Boolean> out) {
        out.collect(false);
        if (TableKey.parse(key).table().equals(table.name())) {
            new Timeline(table.rules())
                    .changes(store, page -> out.collect(page.stream().anyMatch(Change::isEnd)));
        }
    }
}
