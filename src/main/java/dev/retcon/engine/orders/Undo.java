package dev.retcon.engine.orders;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Imported;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.prune.Horizon;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Takes records back. It stands for good, as a filter, since the job may not have read them yet.
 *
 * @param what how its user named the records
 * @param table null for all that read them, also one that is added later
 * @param onlyKey as {@link Key#json}; null for all keys
 * @param files the loaded files among the records, each as {@link Receipt#name}
 * @param visits by table, the keys that may hold such changes. Each record of the order has a part of them. In a table
 *     without an entry, every key is looked at
 * @param horizons by table, as they were when it was given. It spares what they had compacted. Null in format 2
 * @param staying how many changes it spares for that reason, of those that could still be read
 */
public record Undo(
        String id,
        long at,
        String what,
        @Nullable String table,
        @Nullable String onlyKey,
        List<String> files,
        List<Span> spans,
        Map<String, List<String>> visits,
        @Nullable Map<String, Horizon> horizons,
        long staying)
        implements Order, Serializable {
    public Undo {
        Objects.requireNonNull(id);
        Objects.requireNonNull(what);
        files = List.copyOf(files);
        spans = List.copyOf(spans);
        visits.values().forEach(Order::requireKeys);
    }

    /** For tables that have never been pruned. */
    public Undo(
            String id,
            long at,
            String what,
            @Nullable String table,
            @Nullable String onlyKey,
            List<String> files,
            List<Span> spans,
            Map<String, List<String>> visits) {
        this(id, at, what, table, onlyKey, files, spans, visits, null, 0);
    }

    /** Whether a prune had compacted such a change, which can then no longer be told from the changes that it has replaced. */
    public boolean spares(String name, long time, LogPlace place) {
        return horizons != null && horizons.getOrDefault(name, Horizon.NONE).compacts(time, place);
    }

    /**
     * The time by which a change is spared. That is its own, wherever {@code sequence_wins} has moved it, so that it does not
     * matter whether the job has read it yet. The end of an imported row goes with its row.
     */
    public static long timeOf(Change change) {
        Imported row = change.imported();
        return row == null ? change.unmoved().position().time() : row.start().time();
    }

    /** Whether it may take anything out of this table. */
    public boolean concerns(String name, Rules rules) {
        return (table == null || table.equals(name)) && isReadBy(rules);
    }

    /** Whether it leaves nothing of its records, in any key of these tables. */
    boolean isForAll(Map<String, Rules> tables) {
        return onlyKey == null
                && tables.entrySet().stream()
                        .allMatch(each -> !isReadBy(each.getValue()) || concerns(each.getKey(), each.getValue()));
    }

    /** An input that has left the job file counts too, since its changes stay. */
    private boolean isReadBy(Rules rules) {
        return rules.sources().byInput().keySet().stream()
                .anyMatch(input -> spans.stream().anyMatch(span -> span.topic().equals(input.topic())));
    }

    /** Without a key, whether it is for all keys of the table. */
    boolean isFor(String name, @Nullable Key key) {
        return (table == null || table.equals(name))
                && (onlyKey == null || (key != null && onlyKey.equals(key.json())));
    }

    /** Whether the record is among those that it takes out of the table, for all keys or for its one. */
    public boolean names(String name, LogPlace place) {
        return (table == null || table.equals(name)) && spans.stream().anyMatch(span -> span.covers(place));
    }

    /** A new order for the same records and another key. */
    public Undo forKey(String tableName, Key key) {
        return new Undo(
                Order.newId(),
                at,
                what,
                tableName,
                key.json(),
                files,
                spans,
                Map.of(tableName, List.of(key.json())),
                horizons,
                staying);
    }

    /** Whether both stem from one command, and are for one key. */
    public boolean repeats(Undo other) {
        return at == other.at
                && what.equals(other.what)
                && Objects.equals(table, other.table)
                && Objects.equals(onlyKey, other.onlyKey);
    }

    @Override
    public Undo leftBehind() {
        List<Span> there = spans.stream().map(Span::leftBehind).toList();
        return new Undo(id, at, what, table, onlyKey, files, there, visits, horizons, staying);
    }

    public Undo visiting(Map<String, List<String>> keys) {
        return new Undo(id, at, what, table, onlyKey, files, spans, keys, horizons, staying);
    }
}
