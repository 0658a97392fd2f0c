package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.job.settings.EarlierTables;
import dev.retcon.job.settings.Editions;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.mend.repair.Sighting.Source;
import dev.retcon.state.KeyedPageStore;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Derives each key's rows under the settings that the job itself goes by. They stand in for the topics where the job is
 * in the middle of its work, so that this work is not listed as a difference.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class LiveRows extends KeyedStateReaderFunction<String, Sighting> {
    private static final long serialVersionUID = 1L;

    private final List<Live> tables;
    private final @Nullable PendingOrders pending;

    private transient PageStore store;
    private transient Map<String, Reader> readers;

    /** @param table as the job has it, with only the outputs that are compared */
    record Live(Table table, EarlierTables earlier, boolean rebuilt) implements Serializable {}

    private record Reader(RowDeriver rows, EarlierTables earlier) {}

    private LiveRows(List<Live> tables, @Nullable PendingOrders pending) {
        this.tables = tables;
        this.pending = pending;
    }

    /**
     * Null if no key can be moving.
     *
     * @param rebuilt the tables whose rows, which these are compared with, have met all orders
     */
    static @Nullable LiveRows of(Job job, List<Plan> plans, Overlap overlap, Commits commits, Set<String> rebuilt) {
        if (overlap.state() == null) {
            return null;
        }
        SavedRun saved = new SavedRun(overlap.state());
        Map<String, Editions> editions = saved.editions(job, commits).tables();
        List<Live> tables = new ArrayList<>();
        for (Plan plan : plans) {
            Editions own = editions.get(plan.table().name());
            if (own != null) {
                Table compared = plan.table().withOutputs(plan.compared());
                tables.add(new Live(own.present(compared), own.tables(compared), rebuilt.contains(compared.name())));
            }
        }
        boolean editing =
                tables.stream().anyMatch(live -> !live.earlier().byNumber().isEmpty());
        return editing || overlap.mayHaveMoved()
                ? new LiveRows(tables, overlap.running() && !rebuilt.isEmpty() ? new PendingOrders(job, saved) : null)
                : null;
    }

    @Override
    public void open(OpenContext context) {
        store = new KeyedPageStore(getRuntimeContext());
        readers = new HashMap<>();
        for (Live live : tables) {
            Table table = live.table();
            readers.put(table.name(), new Reader(new RowDeriver(table, table.outputs()), live.earlier()));
        }
        if (pending != null) {
            pending.open(tables.stream().filter(Live::rebuilt).map(Live::table).toList());
        }
    }

    @Override
    public void readKey(String text, Context context, Collector<Sighting> out) {
        TableKey key = TableKey.parse(text);
        Reader reader = readers.get(key.table());
        Head head = store.head();
        boolean moving = false;
        if (reader != null && head != null) {
            moving = reader.earlier().of(head).isPresent();
            moving |= pending != null && pending.carryOut(key, store);
            reader.rows().derive(key.key(), store, Source.LIVE, out);
        }
        out.collect(Sighting.about(moving ? Source.MOVING : Source.KEY, key, 0));
    }
}
