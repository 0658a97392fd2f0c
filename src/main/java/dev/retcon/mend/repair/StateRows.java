package dev.retcon.mend.repair;

import dev.retcon.engine.TableKey;
import dev.retcon.mend.repair.Sighting.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.util.Collector;

/** Derives each key's rows from its saved changes, under the present job file. */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class StateRows extends KeyedStateReaderFunction<String, Sighting> {
    private static final long serialVersionUID = 1L;

    private final List<Plan> plans;

    private transient SavedTimeline store;
    private transient Map<String, RowDeriver> tables;

    StateRows(List<Plan> plans) {
        this.plans = plans;
    }

    @Override
    public void open(OpenContext context) {
        store = new SavedTimeline(getRuntimeContext());
        tables = new HashMap<>();
        plans.forEach(plan -> tables.put(plan.table().name(), new RowDeriver(plan.table(), plan.compared())));
    }

    @Override
    public void readKey(String text, Context context, Collector<Sighting> out) throws IOException {
        TableKey key = TableKey.parse(text);
        RowDeriver table = tables.get(key.table());
        if (store.enter() && table != null) {
            table.derive(key.key(), store, Source.STATE, out);
        }
        // Every key must give something: for one that gives nothing, Flink's state reader emits null.
        out.collect(Sighting.ofHead(key, store.head()));
    }
}
