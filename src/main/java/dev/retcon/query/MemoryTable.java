package dev.retcon.query;

import dev.retcon.config.Output;
import dev.retcon.config.Output.Rows;
import dev.retcon.config.Output.Style;
import dev.retcon.config.Table;
import dev.retcon.model.Change;
import dev.retcon.model.Key;
import dev.retcon.orders.Erase;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import dev.retcon.timeline.MemoryPageStore;
import dev.retcon.timeline.PageStore;
import dev.retcon.timeline.Timeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A table whose state and outputs are in memory. It has the outputs that a query needs, whatever was declared. */
public final class MemoryTable {
    private final Table table;
    private final Query query;
    private final Timeline timeline;
    private final TableWriter writer;
    private final Map<Key, MemoryPageStore> state = new HashMap<>();
    private final List<OutputRecord> records = new ArrayList<>();

    public MemoryTable(Table declared, Query query) {
        this.query = query;
        table = declared.withOutputs(outputsFor(query));
        timeline = new Timeline(table.rules());
        writer = new TableWriter(table, new Revisions(0));
    }

    void apply(Key key, List<Change> batch, Consumer<String> tooLarge) {
        PageStore store = state.computeIfAbsent(key, first -> new MemoryPageStore());
        Erase merged = Erase.ofMerged(
                table.name(), timeline.apply(store, batch, writer.forKey(key, records::add, tooLarge)), store);
        if (merged != null) {
            merged.keys().forEach(json -> apply(new Key(json), List.of(merged.change()), tooLarge));
        }
    }

    /** Ends the table's life: the state makes room for the listing. */
    public Listing listing() {
        state.clear();
        return Listings.of(table, query, (output, entity, receiver) -> records.stream()
                .filter(record -> record.topic().equals(output.topic()))
                .forEach(record -> receiver.record(record.key(), record.value())));
    }

    /** There is always a history, so that every view reports the same rows as too large. */
    private static List<Output> outputsFor(Query query) {
        Output history = new Output("history", Rows.HISTORY, Style.UPSERT, false);
        Output changes = new Output("changes", Rows.HISTORY, Style.RETRACT, false);
        if (query.view() == View.CURRENT) {
            return List.of(history, new Output("current", Rows.CURRENT, Style.UPSERT, false));
        }
        if (query.view() == View.CHANGES) {
            return List.of(changes);
        }
        return query.withLog() ? List.of(history, changes) : List.of(history);
    }
}
