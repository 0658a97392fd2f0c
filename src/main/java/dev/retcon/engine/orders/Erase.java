package dev.retcon.engine.orders;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.timeline.Erasure;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Erases keys up to and including a moment.
 *
 * @param keys each as {@link Key#json}
 * @param merged whether the job gave it, for keys that had been merged into an erased one
 * @param arrival of the erase that it repeats, which decides what waiting changes it drops; null if it repeats none
 */
public record Erase(
        String id,
        long at,
        String table,
        List<String> keys,
        long time,
        long nanos,
        boolean merged,
        @Nullable Long arrival)
        implements Order {
    public Erase {
        Objects.requireNonNull(id);
        Objects.requireNonNull(table);
        Order.requireKeys(keys);
    }

    public Erase(String id, long at, String table, List<String> keys, long time, long nanos, boolean merged) {
        this(id, at, table, keys, time, nanos, merged, null);
    }

    /** Puts an erase on record that only the state knows. */
    public static Erase repeating(String id, String table, Key key, Position erase) {
        return new Erase(
                id,
                System.currentTimeMillis(),
                table,
                List.of(key.json()),
                erase.time(),
                erase.nanos(),
                false,
                erase.place().arrival());
    }
    /** The records of one order. */
    public static List<Erase> of(String table, Collection<Key> keys, Moment until) {
        return inParts(table, keys, until, false);
    }

    /** The records of the order for keys that had been merged into an erased one. */
    public static List<Erase> ofMerged(String table, Collection<Key> keys, Erasure erasure) {
        return inParts(table, new LinkedHashSet<>(keys), erasure.moment(), true);
    }

    /** What each of the keys gets. */
    public Change change() {
        return Change.erase(until(), arrival == null ? at : arrival);
    }

    /** Whether it erases at least as far as the other. */
    public boolean reachesAsFarAs(Erase other) {
        return !other.until().isAfter(until());
    }

    private Moment until() {
        return new Moment(time, nanos);
    }

    private static List<Erase> inParts(String table, Collection<Key> keys, Moment until, boolean merged) {
        String id = Order.newId();
        long now = System.currentTimeMillis();
        return Order.parts(keys).stream()
                .map(part -> new Erase(id, now, table, part, until.time(), until.nanos(), merged))
                .toList();
    }
}
