package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A key's changes as they will be: the stored ones, with a batch added and some removed. Nothing is written yet. */
final class Overlay {

    private final EndKeeper.Stored stored;
    private final List<Change> batch;
    private final NavigableSet<Position> removals;
    private final Predicate<Position> erased;
    private @Nullable NavigableMap<Position, Change> added;
    private boolean edited;

    Overlay(EndKeeper.Stored stored, List<Change> batch, NavigableSet<Position> removals, Predicate<Position> erased) {
        this.stored = stored;
        this.batch = batch;
        this.removals = removals;
        this.erased = erased;
    }

    @Nullable
    Change last(Moment upTo, Predicate<Change> fits) {
        Change old = stored.last(upTo, change -> !removals.contains(change.position()) && fits.test(change));
        for (Change fresh : addedBack(upTo)) {
            if (old != null && fresh.position().compareTo(old.position()) < 0) {
                break;
            }
            if (fits.test(fresh)) {
                return fresh;
            }
        }
        return old;
    }

    /** Offers the stored changes and then the added ones, each from a moment backwards for as long as more are wanted. None is erased. */
    void forEachBack(Moment from, Predicate<Change> wantsMore) {
        stored.last(
                from,
                change -> !removals.contains(change.position())
                        && (erased.test(change.position()) || !wantsMore.test(change)));
        for (Change fresh : addedBack(from)) {
            if (!wantsMore.test(fresh)) {
                break;
            }
        }
    }

    void add(Change change) {
        edited = true;
        if (!removals.remove(change.position())) {
            added().put(change.position(), change);
        }
    }

    void remove(Change change) {
        edited = true;
        if (added().remove(change.position()) == null) {
            removals.add(change.position());
        }
    }

    /** What is to be added, still in the order of its arrival. */
    List<Change> batch() {
        if (!edited) {
            return batch;
        }
        List<Change> all = new ArrayList<>();
        for (Change change : batch) {
            if (!isKept(change) || added().remove(change.position()) != null) {
                all.add(change);
            }
        }
        all.addAll(added().values());
        return all;
    }

    private Iterable<Change> addedBack(Moment from) {
        return added().headMap(new Position(from.time(), from.nanos() + 1, List.of(), LogPlace.NOWHERE), false)
                .descendingMap()
                .values();
    }

    /** Sorted only when it is asked for, as most batches come after every close. */
    private NavigableMap<Position, Change> added() {
        if (added == null) {
            NavigableMap<Position, Change> sorted = new TreeMap<>();
            batch.stream().filter(this::isKept).forEach(change -> sorted.put(change.position(), change));
            added = sorted;
        }
        return added;
    }

    private boolean isKept(Change change) {
        return change.kind() != Change.Kind.ERASE && !erased.test(change.position());
    }
}
