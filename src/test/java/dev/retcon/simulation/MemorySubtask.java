package dev.retcon.simulation;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.Sweep;
import dev.retcon.engine.TableEngine;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.kafka.client.TopicFacts;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** One subtask of a {@link MemoryJob}. It hears all orders and closes, and visits only its share of the keys. */
final class MemorySubtask {
    final StandingOrders orders;

    private final MemoryState state;
    private final Predicate<TableKey> owns;
    private final Function<TableKey, Corrections> outputs;
    private final Map<String, TableEngine> engines = new HashMap<>();
    private final Sweep sweep;

    MemorySubtask(
            Job job,
            MemoryState state,
            Predicate<TableKey> owns,
            Function<Table, Timeline> timelines,
            Function<TableKey, Corrections> outputs,
            Consumer<Order> followUps) {
        this.state = state;
        this.owns = owns;
        this.outputs = outputs;
        orders = new StandingOrders(job.rules(), TopicFacts.ids(MemoryTopics.facts(job)));
        job.tables()
                .forEach(table -> engines.put(
                        table.name(), new TableEngine(table.name(), timelines.apply(table), orders, followUps)));
        sweep = new Sweep(orders, () -> state.keys().stream().filter(owns), this::visit);
    }

    void visit(Visit visit) {
        TableKey key = new TableKey(visit.table(), visit.key());
        if (owns.test(key)) {
            engines.get(visit.table()).visit(visit, state.storeOf(key), outputs.apply(key));
        }
    }

    /** Does what the timers would. */
    void release(long now) {
        for (TableKey key : state.keys()) {
            if (owns.test(key) && engines.containsKey(key.table())) {
                PageStore store = state.storeOf(key);
                Waiting.in(store).stream()
                        .map(Waiting::due)
                        .distinct()
                        .filter(due -> due <= now)
                        .forEach(due -> engines.get(key.table()).release(key.key(), due, store, outputs.apply(key)));
            }
        }
    }

    void sweep(int keys) {
        for (int swept = 0; swept < keys && (sweep.isUnderWay() || sweep.startIfDue()); swept++) {
            sweep.step();
        }
    }
}
