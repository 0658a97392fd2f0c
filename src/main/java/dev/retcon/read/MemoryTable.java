package dev.retcon.read;

import dev.retcon.config.Output;
import dev.retcon.config.Output.Rows;
import dev.retcon.config.Output.Style;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.timeline.Erasure;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.Outcome;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Waiting;
import dev.retcon.engine.timeline.ends.Close;
import dev.retcon.engine.timeline.ends.Closes;
import dev.retcon.engine.timeline.ends.Closing;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table whose state is in memory. It has the outputs that a query needs, whatever was declared. */
final class MemoryTable {
    private final Table table;
    private final Query query;
    private final List<Closing> closings = new ArrayList<>();
    private Timeline timeline;
    private final TableWriter writer;
    private final Map<Key, MemoryPageStore> state = new HashMap<>();
    /** By topic: each record's key, and its value if it has one. */
    private final Map<String, Spool> records = new HashMap<>();

    MemoryTable(Table declared, Query query, InstantSource clock) {
        this.query = query;
        table = declared.withOutputs(outputsFor(query));
        timeline = new Timeline(table.rules(), clock::millis);
        writer = new TableWriter(table, new Revisions(0));
    }

    /** Lets closes hold from now on, and returns the keys that must get a batch for that, if only an empty one. */
    Set<Key> meet(List<Closing> more) {
        closings.addAll(more);
        timeline = timeline.with(new Closes(Close.of(closings), Close.of(more)));
        return more.isEmpty() ? Set.of() : state.keySet();
    }

    void apply(Key key, List<Change> batch, Consumer<String> tooLarge) {
        PageStore store = state.computeIfAbsent(key, first -> new MemoryPageStore());
        Outcome outcome = timeline.apply(store, batch, writer.forKey(key, this::keep, tooLarge));
        for (Erase merged : Erase.ofMerged(table.name(), outcome, store)) {
            merged.keys().forEach(json -> apply(new Key(json), List.of(merged.change()), tooLarge));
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
        return head == null ? null : head.erasure();
    }

    /** Ends the table's life: the state makes room for the listing. */
    Listing listing() {
        state.clear();
        return Listings.of(table, query, (output, entity, receiver) -> recordsOf(output.topic())
                .forEach(record -> receiver.record(record.get(0), record.size() > 1 ? record.get(1) : null)));
    }

    private void keep(OutputRecord record) {
        recordsOf(record.topic())
                .add(Stream.of(record.key(), record.value())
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
