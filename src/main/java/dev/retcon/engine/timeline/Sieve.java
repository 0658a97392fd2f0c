package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What an erase by command does to one key, for one visit. Such an erase goes by arrival as well as by time, so the changes
 * that it takes may lie anywhere among the pages. Whichever of the two is read first, the same changes are left.
 */
final class Sieve {
    private final Rules rules;
    private final Outcome outcome;
    private final Erasure before;
    private Erasure erasure;

    /** The erasure as far as the orders topic is known to have it. */
    private Erasure onRecord;

    Sieve(Rules rules, Erasure before, Outcome outcome) {
        this.rules = rules;
        this.before = before;
        this.outcome = outcome;
        erasure = before;
        onRecord = before;
    }

    Erasure erasure() {
        return erasure;
    }

    Erasure onRecord() {
        return onRecord;
    }

    /**
     * Returns what is left of the batch, with what stands in for stored rows that it bars.
     *
     * @param stored hands on all stored changes
     * @param removals gains the positions of those that are to go
     */
    List<Change> sift(List<Change> batch, WaitingRoom room, Consumer<Consumer<Change>> stored, Set<Position> removals) {
        for (Change change : batch) {
            if (change.detail() instanceof Erasure ordered) {
                Erasure further = erasure.and(ordered);
                if (!further.equals(erasure)) {
                    // The job's own note of an erase comes back as an order, and must not be counted a second time.
                    outcome.countNew(change, Long.MIN_VALUE);
                }
                erasure = further;
                onRecord = erasure;
            }
        }
        if (erasure.saysOnlyTime()) {
            return batch;
        }
        batch.forEach(this::meet);
        List<Change> left = new ArrayList<>();
        if (!erasure.equals(before)) {
            stored.accept(this::meet);
            room.forEach(this::meet);
            room.takeAll(change -> rules.erases(erasure, change)).forEach(outcome::countErased);
            stored.accept(change -> {
                if (rules.erases(erasure, change)) {
                    removals.add(change.position());
                    outcome.noteErased(change);
                    standIn(change).ifPresent(left::add);
                }
            });
        }
        for (Change change : batch) {
            if (rules.erases(erasure, change)) {
                outcome.countErased(change);
                standIn(change).ifPresent(left::add);
            } else {
                left.add(change);
            }
        }
        return left;
    }

    private void meet(Change change) {
        erasure = erasure.after(change);
    }

    /** An extract still lists the key of a barred row. So it does not end a key that has returned in another way. */
    private Optional<Change> standIn(Change erased) {
        Position position = erased.position();
        return rules.listsKey(erased) && !erasure.covers(position)
                ? Optional.of(new Change(
                        new Position(position.time(), position.nanos(), List.of(), position.place()),
                        Change.Kind.SPARED,
                        Patch.EMPTY,
                        null))
                : Optional.empty();
    }
}
