package dev.retcon.mend.repair;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.job.settings.EarlierTables;
import dev.retcon.mend.repair.Sighting.Source;
import dev.retcon.state.KeyedPageStore;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.util.Collector;

/** Derives each key's rows from its saved changes, under the present job file or else the edition that the key still has. */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class StateRows extends KeyedStateReaderFunction<String, Sighting> {
    private static final long serialVersionUID = 1L;

    private final List<Plan> plans;
    private final Map<String, EarlierTables> earlier;

    private transient PageStore store;
    private transient Map<String, Plan> tables;
    private transient IdentityHashMap<Table, Deriver> derivers;

    private record Deriver(Timeline timeline, Map<Output, Amendments> outputs) {}

    /** @param earlier by table, for those whose keys may stay as they are until the job's sweep reaches them */
    StateRows(List<Plan> plans, Map<String, EarlierTables> earlier) {
        this.earlier = earlier;
        this.plans = plans;
    }

    @Override
    public void open(OpenContext context) {
        store = new KeyedPageStore(getRuntimeContext());
        tables = new HashMap<>();
        derivers = new IdentityHashMap<>();
        plans.forEach(plan -> tables.put(plan.table().name(), plan));
    }

    @Override
    public void readKey(String text, Context context, Collector<Sighting> out) {
        TableKey key = TableKey.parse(text);
        Plan plan = tables.get(key.table());
        Head head = store.head();
        if (plan != null && head != null) {
            Deriver table = derivers.computeIfAbsent(
                    earlier.getOrDefault(key.table(), EarlierTables.NONE)
                            .of(head)
                            .orElse(plan.table()),
                    edition -> deriverOf(plan, edition));
            table.timeline().versions(key.key(), store, version -> table.outputs()
                    .forEach((output, rows) -> emit(key, version, output, rows, out)));
        }
        // Every key must give something: for one that gives nothing, Flink's state reader emits null.
        long time = head == null ? Erasure.NEVER : head.erasure().reach();
        Source source = time == Erasure.NEVER ? Source.KEY : Source.ERASURE;
        out.collect(new Sighting(source, key.table(), key.key().json(), "", 0, new byte[0], null, time));
    }

    private static Deriver deriverOf(Plan plan, Table edition) {
        Map<Output, Amendments> outputs = new HashMap<>();
        plan.compared().stream()
                .filter(edition.outputs()::contains)
                .forEach(output -> outputs.put(output, new Amendments(edition, output)));
        return new Deriver(new Timeline(edition.rules()), outputs);
    }

    private static void emit(TableKey of, Version version, Output output, Amendments rows, Collector<Sighting> out) {
        Key key = of.key();
        Amendments.Entry row = rows.entryOf(key, version);
        if (row != null) {
            out.collect(new Sighting(
                    Source.STATE, of.table(), key.json(), output.topic(), 0, row.key(), row.value(), version.from()));
        }
    }
}
