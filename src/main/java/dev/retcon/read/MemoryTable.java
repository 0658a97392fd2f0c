package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.Output.Rows;
import dev.retcon.config.Output.Style;
import dev.retcon.config.Table;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.Sweep;
import dev.retcon.engine.TableEngine;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A table whose state is in memory. It has the outputs that a query needs, whatever was declared. */
final class MemoryTable {
    private final Table table;
    private final Query query;
    private final StandingOrders orders;
    private final TableEngine engine;
    private final Queue<Order> followUps = new ArrayDeque<>();
    private long ordersTaken;
    private final TableWriter writer;
    private final Map<Key, MemoryPageStore> state = new HashMap<>();
    /** By topic: each record's key, and its value and its cause if it has them. */
    private final Map<String, Spool> records = new HashMap<>();

    MemoryTable(Table declared, Query query, InstantSource clock) {
        this.query = query;
        table = declared.withOutputs(outputsFor(query));
        orders = StandingOrders.none(table.name(), table.rules());
        engine = new TableEngine(table.name(), new Timeline(table.rules(), clock::millis), orders, followUps::add);
        writer = new TableWriter(table, new Revisions(0));
    }

    /**
     * Takes in what one file gave, as the job would between two checkpoints.
     *
     * @param tooLarge is told of each key whose row has grown too large
     */
    void take(Map<Key, List<Change>> batches, List<CloseRecord> closeRecords, BiConsumer<Key, String> tooLarge) {
        Consumer<Visit> visitor = visit -> engine.visit(
                visit,
                state.computeIfAbsent(visit.key(), first -> new MemoryPageStore()),
                writer.forKey(visit.key(), this::keep, message -> tooLarge.accept(visit.key(), message)));
        orders.add(table.name(), closeRecords);
        batches.forEach((key, changes) -> visitor.accept(Visit.of(table.name(), key, changes)));
        new Sweep(orders, () -> state.keySet().stream().map(key -> new TableKey(table.name(), key)), visitor).run();
        while (!followUps.isEmpty()) {
            orders.take(new OrderHistory.Entry(ordersTaken++, followUps.remove()), visitor);
        }
    }

    /** Of the changes that wait. */
    LongSummaryStatistics dueTimes() {
        return state.values().stream()
                .flatMap(store -> Waiting.in(store).stream())
                .mapToLong(Waiting::due)
                .summaryStatistics();
    }

    @Nullable
    Erasure erasure(Key key) {
        Head head = state.getOrDefault(key, new MemoryPageStore()).head();
        return head == null || !head.isErased() ? null : head.erasure();
    }

    /** Ends the table's life: the state makes room for the listing. */
    Listing listing() {
        state.clear();
        return Listings.of(
                table,
                query,
                (output, entity, receiver) -> recordsOf(output.topic())
                        .forEach(record -> receiver.record(
                                record.get(0),
                                record.size() > 1 ? record.get(1) : null,
                                record.size() > 2 ? kindOf(record.get(2)) : null)),
                // A preview of the log tells what each of the user's own files would write in its turn.
                new ErasedValues(table, query.view() != View.CHANGES));
    }

    /** The rest of a cause is a place in a topic, which a preview has only made up. */
    private static String kindOf(byte[] cause) {
        return StringUtils.substringBefore(new String(cause, UTF_8), ' ');
    }

    private void keep(OutputRecord record) {
        recordsOf(record.topic())
                .add(Stream.of(record.key(), record.value(), record.headers().get(Cause.HEADER))
                        .filter(Objects::nonNull)
                        .toList());
    }

    private Spool recordsOf(String topic) {
        return records.computeIfAbsent(topic, first -> new Spool(Spool.MEMORY_BYTES));
    }

    /** There is always a history, so that every view reports the same rows as too large. */
    private static List<Output> outputsFor(Query query) {
        Output history = new Output("history", Rows.HISTORY, Style.UPSERT, Output.Schema.NONE);
        Output changes = new Output("changes", Rows.HISTORY, Style.RETRACT, Output.Schema.NONE);
        if (query.view() == View.CURRENT) {
            return List.of(history, new Output("current", Rows.CURRENT, Style.UPSERT, Output.Schema.NONE));
        }
        if (query.view() == View.CHANGES) {
            return List.of(changes);
        }
        return query.withLog() ? List.of(history, changes) : List.of(history);
    }
}
