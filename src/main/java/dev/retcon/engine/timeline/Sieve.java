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
import java.util.function.Predicate;

/**
 * What an erase by command does to one key, for one visit. Such an erase goes by arrival as well as by time, so the changes
 * that it takes may lie anywhere among the pages. Whichever of the two is read first, the same changes are left.
 */
final class Sieve {
    private final Rules rules;
    private final Predicate<Change> undone;
    private final Outcome outcome;
    private final Erasure before;
    private Erasure erasure;

    /** The erasure as far as the orders topic is known to have it. */
    private Erasure onRecord;

    /** @param undone tells the stored changes that an earlier undo has yet to take out. They do not make an erase reach further */
    Sieve(Rules rules, Erasure before, Predicate<Change> undone, Outcome outcome) {
        this.undone = undone;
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
        if (erasure.equals(before)) {
            return without(this::isErased, batch);
        }
        stored.accept(this::meetStored);
        room.forEach(this::meetStored);
        return takeOut(this::isErased, batch, room, stored, removals);
    }

    /**
     * The same for the erases that records have brought. Each raises the bar of a barred key, so a row of an extract that has
     * counted so far may have to go although it lies after the erase.
     *
     * @param counting what is left of the batch, without the changes that wait and at the times that the others keep
     */
    List<Change> barFurther(
            List<Change> counting, WaitingRoom room, Consumer<Consumer<Change>> stored, Set<Position> removals) {
        if (erasure.saysOnlyTime()) {
            return counting;
        }
        Erasure raised = erasure.withErasesIn(counting);
        return raised.equals(erasure)
                ? counting
                : takeOut(
                        change -> rules.erases(raised, change) && !raised.covers(change.position()),
                        counting,
                        room,
                        stored,
                        removals);
    }

    private List<Change> takeOut(
            Predicate<Change> taken,
            List<Change> batch,
            WaitingRoom room,
            Consumer<Consumer<Change>> stored,
            Set<Position> removals) {
        room.takeAll(taken).forEach(outcome::countErased);
        List<Change> left = new ArrayList<>();
        stored.accept(change -> {
            if (taken.test(change) && removals.add(change.position())) {
                outcome.noteErased(change);
                standIn(change).ifPresent(left::add);
            }
        });
        left.addAll(without(taken, batch));
        return left;
    }

    private List<Change> without(Predicate<Change> taken, List<Change> batch) {
        List<Change> left = new ArrayList<>();
        for (Change change : batch) {
            if (taken.test(change)) {
                outcome.countErased(change);
                standIn(change).ifPresent(left::add);
            } else {
                left.add(change);
            }
        }
        return left;
    }

    private boolean isErased(Change change) {
        return rules.erases(erasure, change);
    }

    private void meetStored(Change change) {
        if (!undone.test(change)) {
            meet(change);
        }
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
