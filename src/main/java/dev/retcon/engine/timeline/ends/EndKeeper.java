package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Reach;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a key's ends in step with its other changes, for one visit.
 *
 * <p>A key needs an end only at the first close after each of its changes, and none where that close lists it. So a key
 * that is gone costs nothing more, and neither does one that is in every extract. The rule depends neither on a
 * change's source nor on what it does, so the stored ends stay right when sources are regrouped.
 */
public final class EndKeeper {
    private final KeyCloses closes;
    private final Map<InputId, Reach> reaches;
    private final Overlay changes;
    /** The closes for which it must be decided again whether the key needs an end. */
    private final NavigableSet<Close> doubtful = new TreeSet<>(Comparator.comparing(Close::position));

    /** A key's stored changes. */
    public interface Stored {
        /** The last one up to a moment that fits. They are offered from the last to the first. */
        @Nullable
        Change last(Moment upTo, Predicate<Change> fits);
    }

    private EndKeeper(KeyCloses closes, Map<InputId, Reach> reaches, Overlay changes) {
        this.closes = closes;
        this.reaches = reaches;
        this.changes = changes;
    }

    /**
     * Returns the batch with the ends that it and the due closes call for.
     *
     * @param removals where stored changes lie that are to go. It gains the ends that no longer hold
     * @param erased tells the changes that will be dropped
     */
    public static List<Change> complete(
            KeyCloses closes,
            Map<InputId, Reach> reaches,
            Stored stored,
            List<Change> batch,
            NavigableSet<Position> removals,
            Predicate<Position> erased) {
        if (closes.isEmpty()) {
            return batch;
        }
        EndKeeper keeper = new EndKeeper(closes, reaches, new Overlay(stored, batch, removals, erased));
        closes.dueByInput().forEach(keeper::meet);
        batch.forEach(change -> keeper.touch(change.position()));
        removals.forEach(keeper::touch);
        for (Close close = keeper.doubtful.pollFirst(); close != null; close = keeper.doubtful.pollFirst()) {
            keeper.settle(close);
        }
        return keeper.changes.batch();
    }

    /**
     * Notes which of an input's due closes may end the key. It goes backwards from change to change, and not from close to
     * close, so that a key pays nothing for the closes that find it gone already.
     */
    private void meet(InputId input, NavigableMap<Position, Close> due) {
        if (reaches.containsKey(input)) {
            // Under sequence_wins, any truncate may move, or move a change.
            doubtful.addAll(due.values());
            return;
        }
        for (var next = due.lastEntry(); next != null; ) {
            Close close = next.getValue();
            Change last = changes.last(close.moment(), change -> leadsTo(close, change));
            if (last == null) {
                return;
            }
            if (last.kind() != Change.Kind.END) {
                doubtNext(due.higherEntry(last.position()));
            }
            next = due.lowerEntry(last.position());
        }
    }

    /** Notes the closes for which it matters that a change comes or goes here. */
    private void touch(Position position) {
        closes.byInput().forEach((input, own) -> {
            doubtNext(own.higherEntry(position));
            Reach reach = reaches.get(input);
            if (!input.equals(position.place().input())) {
                return;
            }
            for (Close earlier : own.headMap(position, false).descendingMap().values()) {
                if (!earlier.lists(position)
                        && (reach == null || position.moment().isAfter(reach.from(earlier.moment())))) {
                    break;
                }
                if (earlier.isExtract() || precedes(position, earlier.position())) {
                    doubtful.add(earlier);
                }
            }
            if (reach != null) {
                own.tailMap(position, false).values().stream()
                        .takeWhile(later -> !later.moment().isAfter(reach.from(position.moment())))
                        .filter(later -> precedes(later.position(), position))
                        .forEach(doubtful::add);
            }
        });
    }

    private void doubtNext(Map.@Nullable Entry<Position, Close> next) {
        if (next != null) {
            doubtful.add(next.getValue());
        }
    }

    /** Adds the end of a close if the key needs it, or removes it if the close now lists the key. */
    private void settle(Close close) {
        Reach reach = reaches.get(close.place().input());
        if (reach != null && !close.isExtract() && followLog(close, reach)) {
            return;
        }
        Change last = changes.last(
                close.moment(),
                change -> leadsTo(close, change)
                        || (change.kind() != Change.Kind.END
                                && change.kind() != Change.Kind.MERGE
                                && close.lists(change.position())));
        if (last == null || last.kind() == Change.Kind.END) {
            return;
        }
        if (!close.lists(last.position())) {
            changes.add(close.end());
        } else if (close.end()
                .equals(changes.last(close.moment(), change -> change.position().compareTo(close.position()) <= 0))) {
            changes.remove(close.end());
        }
    }

    /** Whether it is a change ahead of the close, or an end of the same input that has dealt with all before it. */
    private static boolean leadsTo(Close close, Change change) {
        return change.position().compareTo(close.position()) <= 0
                && change.kind() != Change.Kind.MERGE
                && (change.kind() != Change.Kind.END
                        || change.position()
                                .place()
                                .input()
                                .equals(close.place().input()));
    }

    /**
     * The rule of {@code sequence_wins}, between a truncate and the key's changes: whichever is later in the log moves
     * forward to the other.
     *
     * @return whether the end has moved, and is then in its place
     */
    private boolean followLog(Close truncate, Reach reach) {
        Moment own = truncate.moment();
        Moment moment = own;
        Change stored = null;
        List<Change> near = new ArrayList<>();
        // The end of an imported row has no moment within its time.
        changes.forEachBack(
                reach.from(own),
                change -> change.isEnd()
                        || (!own.isAfter(reach.from(change.position().moment())) && near.add(change)));
        for (Change change : near) {
            Position position = change.position();
            if (change.kind() == Change.Kind.END) {
                stored = position.place().equals(truncate.place()) ? change : stored;
            } else if (own.isAfter(position.moment()) && precedes(truncate.position(), position)) {
                Change moved = change.movedTo(own);
                changes.remove(change);
                changes.add(moved);
                // An earlier truncate may have moved to where the change was.
                touch(position);
                touch(moved.position());
            } else if (position.moment().isAfter(moment) && precedes(position, truncate.position())) {
                moment = position.moment();
            }
        }
        Change end = moment.equals(own) ? truncate.end() : truncate.end().movedTo(moment);
        if (stored != null && !stored.equals(end)) {
            changes.remove(stored);
            doubtNextOf(truncate, stored.position());
        }
        if (!moment.equals(own)) {
            if (!end.equals(stored)) {
                changes.add(end);
            }
            doubtNextOf(truncate, truncate.position());
        }
        return !moment.equals(own);
    }

    private void doubtNextOf(Close close, Position position) {
        doubtNext(closes.byInput()
                .getOrDefault(close.place().input(), Collections.emptyNavigableMap())
                .higherEntry(position));
    }

    /** A truncate lies in one partition, and the rows in all. Only within one do offsets show a log that has started again. */
    private static boolean precedes(Position one, Position other) {
        LogPlace first = one.place();
        LogPlace second = other.place();
        return first.input().equals(second.input())
                && one.compareSequences(other) < 0
                && (first.partition() != second.partition() || first.compareTo(second) < 0);
    }
}
