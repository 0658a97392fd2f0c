package dev.retcon.mend.repair;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.Collector;

/** Turns a key's saved changes into the rows of some of its table's outputs. For one thread. */
final class RowDeriver {
    private final String table;
    private final Timeline timeline;
    private final Map<String, Amendments> byTopic = new HashMap<>();

    RowDeriver(Table table, List<Output> outputs) {
        this.table = table.name();
        timeline = new Timeline(table.rules());
        outputs.forEach(output -> byTopic.put(output.topic(), new Amendments(table, output)));
    }

    void derive(Key key, PageStore store, Sighting.Source source, Collector<Sighting> out) {
        timeline.versions(
                key,
                store,
                version -> byTopic.forEach((topic, rows) -> {
                    Amendments.Entry row = rows.entryOf(key, version);
                    if (row != null) {
                        out.collect(new Sighting(
                                source, table, key.json(), topic, 0, row.key(), row.value(), version.from()));
                    }
                }));
    }
}
