package dev.retcon.engine.orders;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Erases keys of one table.
 *
 * @param keys each as {@link Key#json}
 * @param time with {@code nanos}, the moment up to which it erases
 * @param merged whether the job gave it, for keys that had been merged into an erased one
 * @param arrival of the erase that it repeats, which decides what waiting changes it drops; null if it repeats none
 * @param whole all that it says; null in format 2, where that was only its moment
 * @param noted whether it only puts on record what the state knows already, as after a record of an input has erased a key
 */
public record Erase(
        String id,
        long at,
        String table,
        List<String> keys,
        long time,
        long nanos,
        boolean merged,
        @Nullable Long arrival,
        @Nullable Erasure whole,
        boolean noted)
        implements Order {
    public Erase {
        Objects.requireNonNull(id);
        Objects.requireNonNull(table);
        Order.requireKeys(keys);
    }

    /** The records of a command's order. Several tables may share its id. */
    public static List<Erase> of(String id, long at, String table, Collection<Key> keys, Erasure erasure) {
        // Lifting a bar drops no change that waits.
        Long arrival = erasure.liftedAt() == at ? Long.valueOf(LogPlace.UNSTAMPED) : null;
        return inParts(
                keys,
                part -> new Erase(
                        id, at, table, part, erasure.time(), erasure.moment().nanos(), false, arrival, erasure, false));
    }

    /** The records of the order for keys that had been merged into an erased one. */
    public static List<Erase> ofMerged(String table, Collection<Key> keys, Erasure erasure) {
        String id = Order.newId();
        long now = System.currentTimeMillis();
        return inParts(
                new LinkedHashSet<>(keys),
                part -> new Erase(
                        id, now, table, part, erasure.time(), erasure.moment().nanos(), true, null, erasure, false));
    }

    /** Puts an erasure on record, so that the orders topic alone tells all that is erased. */
    public static Erase noting(String id, String table, Key key, Erasure erasure, long arrival) {
        return new Erase(
                id,
                System.currentTimeMillis(),
                table,
                List.of(key.json()),
                erasure.time(),
                erasure.moment().nanos(),
                false,
                arrival,
                erasure,
                true);
    }

    public Erasure erasure() {
        return whole != null ? whole : Erasure.upTo(new Moment(time, nanos));
    }

    /** What each of the keys gets. */
    public Change change() {
        return erasure().change(arrival == null ? at : arrival);
    }

    /** Whether it erases at least as far as the other. */
    public boolean reachesAsFarAs(Erase other) {
        return erasure().and(other.erasure()).equals(erasure());
    }

    private static List<Erase> inParts(Collection<Key> keys, Function<List<String>, Erase> record) {
        return Order.parts(keys).stream().map(record).toList();
    }
}
