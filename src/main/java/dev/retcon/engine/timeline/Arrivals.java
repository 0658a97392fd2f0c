package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.rules.Sources;
import dev.retcon.engine.timeline.report.Cause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/** The changes of a batch that are yet to be put in their places, in order, and the erase or the removals that they come with. */
final class Arrivals {
    private static final Comparator<Arrival> ORDER =
            (one, other) -> one.change.position().compareTo(other.change.position());

    private final List<Arrival> sorted;
    private final Sources sources;
    private final Outcome outcome;
    private final NavigableSet<Position> removals;

    private Erasure erasure;
    private int next;

    /** A change, and the key's newest time when it arrived. */
    private record Arrival(Change change, long newest) {}

    /**
     * @param last the key's newest stored change
     * @param sifted the key's erasure, with what orders in the batch have added
     * @param removals where the stored changes lie that are to go
     */
    Arrivals(
            Sources sources,
            @Nullable Change last,
            Erasure sifted,
            List<Change> batch,
            NavigableSet<Position> removals,
            Outcome outcome) {
        this.outcome = outcome;
        this.sources = sources;
        this.removals = removals;
        this.erasure = sifted;
        this.sorted = new ArrayList<>(batch.size());
        long newest = last == null ? Long.MIN_VALUE : last.position().time();
        for (Change change : batch) {
            if (change.detail() instanceof Erasure) {
                // The sieve has applied this order already.
                continue;
            }
            if (isErased(change)) {
                outcome.countErased(change);
            } else if (change.kind() == Change.Kind.ERASE) {
                erasure = erasure.and(Erasure.of(change));
                outcome.noteEraseRecord(change);
                outcome.countNew(change, newest);
            } else {
                sorted.add(new Arrival(change, newest));
                newest = Math.max(newest, change.position().time());
            }
        }
        if (!erasure.equals(sifted)) {
            sorted.stream()
                    .filter(arrival -> isErased(arrival.change))
                    .forEach(arrival -> outcome.countErased(arrival.change));
            sorted.removeIf(arrival -> isErased(arrival.change));
        }
        sorted.sort(ORDER);
    }

    /**
     * Blames the last change to add that lies at or before this time, or else the first. A batch with nothing to add
     * changes rows only by taking away ends that no longer hold.
     */
    Cause causeUpTo(long time, Rules rules) {
        if (sorted.isEmpty()) {
            return new Cause(Cause.Kind.EXTRACT, "");
        }
        int low = 0;
        for (int high = sorted.size() - 1; low < high; ) {
            int middle = (low + high + 1) >>> 1;
            if (sorted.get(middle).change.position().time() <= time) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        Position position = sorted.get(low).change.position();
        Cause.Kind kind = position.time() < sorted.get(low).newest ? Cause.Kind.LATE_CHANGE : Cause.Kind.CHANGE;
        return Cause.of(
                rules.extracts().containsKey(position.place().input()) ? Cause.Kind.EXTRACT : kind, position.place());
    }

    Erasure erasure() {
        return erasure;
    }

    /** Whether a change is left to add before the position; without a position, whether any is left. */
    boolean anyBefore(@Nullable Position end) {
        return next < sorted.size()
                && (end == null || sorted.get(next).change.position().compareTo(end) < 0);
    }

    boolean anyToRemove() {
        return !removals.isEmpty();
    }

    /** The position of the first change that is left to add or remove. */
    Position first() {
        return anyBefore(anyToRemove() ? removals.first() : null)
                ? sorted.get(next).change.position()
                : removals.first();
    }

    /** Takes the changes that come before {@code end}, and sorts them in among those of a page that survive. */
    List<Change> mergeInto(List<Change> stored, @Nullable Position end) {
        List<Change> merged = new ArrayList<>(stored.size() + 4);
        for (Change change : stored) {
            takeBefore(change.position(), merged);
            boolean removed = removals.remove(change.position());
            if (isErased(change)) {
                outcome.noteErased(change);
            } else if (!removed) {
                merged.add(change);
            }
        }
        takeBefore(end, merged);
        return merged;
    }

    private void takeBefore(@Nullable Position end, List<Change> merged) {
        while (anyBefore(end)) {
            Arrival arrival = sorted.get(next++);
            Change change = arrival.change;
            outcome.count(change, arrival.newest, merged, sources);
            // The very same record comes again when an input is taken out of the job and put back. It counts once.
            if (merged.isEmpty() || merged.get(merged.size() - 1).position().compareTo(change.position()) != 0) {
                merged.add(change);
            }
        }
    }

    boolean isErased(Change change) {
        return erasure.coversTime(change.position());
    }
}
