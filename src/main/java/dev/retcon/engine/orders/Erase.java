package dev.retcon.engine.orders;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Patch;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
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
 * @param jobFile only of a command, and null in format 2
 * @param inheritedFrom the table that had the erase first, if this one came later
 * @param record of an input, whose erase it notes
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
        boolean noted,
        @Nullable JobFileThen jobFile,
        @Nullable String inheritedFrom,
        @Nullable LogPlace record)
        implements Order {
    /**
     * The job file when an erase was given.
     *
     * @param inputs those of all its tables, each as {@link dev.retcon.engine.model.InputId#path}. Any other came later
     * @param table the document of the table's settings, in case it leaves the job file before the job has recorded them
     */
    public record JobFileThen(List<String> inputs, String table) {
        public JobFileThen {
            inputs = List.copyOf(inputs);
            Objects.requireNonNull(table);
        }
    }

    public Erase {
        Objects.requireNonNull(id);
        Objects.requireNonNull(table);
        Order.requireKeys(keys);
    }

    /** With nothing known of where it came from. */
    public Erase(
            String id,
            long at,
            String table,
            List<String> keys,
            long time,
            long nanos,
            boolean merged,
            @Nullable Long arrival,
            @Nullable Erasure whole,
            boolean noted) {
        this(id, at, table, keys, time, nanos, merged, arrival, whole, noted, null, null, null);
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

    /** The records of the order for the keys that a merge into an erased one names. */
    public static List<Erase> ofMerged(String table, Patch merge, Erasure erasure) {
        String id = Order.newId();
        long now = System.currentTimeMillis();
        return inParts(
                IntStream.range(0, merge.size())
                        .mapToObj(i -> new Key(merge.name(i)))
                        .toList(),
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

    /** The same for what a visit has found. It arrives just before the record, so that it drops no waiting change which that has spared. */
    public static Erase ofRecord(String table, Key key, Erasure erasure, @Nullable LogPlace record) {
        long arrival = record == null ? LogPlace.UNSTAMPED : Math.max(LogPlace.UNSTAMPED, record.arrival() - 1);
        return new Erase(
                Order.newId(),
                System.currentTimeMillis(),
                table,
                List.of(key.json()),
                erasure.time(),
                erasure.moment().nanos(),
                false,
                arrival,
                erasure,
                true,
                null,
                null,
                record);
    }

    /** The records that hand an erase down to a new table. */
    public static List<Erase> inherited(
            String id, long at, String table, Collection<Key> keys, Change erase, String from) {
        Erasure erasure = Erasure.of(erase);
        long arrival = erase.position().place().arrival();
        return inParts(
                keys,
                part -> new Erase(
                        id,
                        at,
                        table,
                        part,
                        erasure.time(),
                        erasure.moment().nanos(),
                        false,
                        arrival,
                        erasure,
                        false,
                        null,
                        from,
                        null));
    }

    public Erase under(JobFileThen then) {
        return new Erase(id, at, table, keys, time, nanos, merged, arrival, whole, noted, then, inheritedFrom, record);
    }

    /** Whether it is that of {@code erase --unblock}. */
    public boolean lifts() {
        return erasure().liftedAt() == at;
    }

    /** Whether the table may have rows that only this order takes out. */
    public boolean changesRows() {
        return !noted && !lifts() && inheritedFrom == null;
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
