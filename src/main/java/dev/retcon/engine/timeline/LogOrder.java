package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Reach;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rule of {@code sequence_wins}: a database's log outranks its clock. A change's <em>forerunners</em> are those of
 * its key and input that came before it in its partition and have a lower sequence. If some lie after it in time, but
 * within the input's {@link Reach}, it moves to the latest of their moments.
 *
 * <p>Neither search reads the changes that are no forerunners, so a day that is sent again costs no more than it did
 * the first time: the directory knows the lowest sequence below each entry, and {@link Placed} does so for the batch.
 */
final class LogOrder {
    private LogOrder() {}

    /**
     * The batch, still in the order of its arrival, with each change at the time that it keeps from now on.
     *
     * @param undone tells the stored changes that an undo has yet to take out. They move nothing
     */
    static List<Change> move(List<Change> batch, Map<InputId, Reach> reaches, Pages pages, Predicate<Change> undone) {
        if (reaches.isEmpty() || isInOrderOfTime(pages.newest(), batch)) {
            return batch;
        }
        Map<Map.Entry<InputId, Integer>, List<Integer>> logs = new HashMap<>();
        for (int i = 0; i < batch.size(); i++) {
            LogPlace place = batch.get(i).position().place();
            logs.computeIfAbsent(Map.entry(place.input(), place.partition()), log -> new ArrayList<>())
                    .add(i);
        }
        List<Change> moved = new ArrayList<>(batch);
        logs.forEach((log, indexes) -> {
            Reach reach = reaches.get(log.getKey());
            if (reach != null) {
                // A rebuild sorts only by offset, so the elements of one record may have changed places.
                indexes.sort(Comparator.comparing(i -> batch.get(i).position().place()));
                moveInLog(moved, indexes, reach, pages, undone);
            }
        });
        return moved;
    }

    /** Of each log's positions, the one with the lowest sequence. */
    static List<Position> lowest(Stream<Position> positions) {
        List<Position> lowest = new ArrayList<>(0);
        positions.forEach(position -> {
            lowest.removeIf(other -> isLower(position, other));
            if (lowest.stream().noneMatch(other -> other.place().sharesLogWith(position.place()))) {
                lowest.add(position);
            }
        });
        return lowest;
    }

    private static boolean isInOrderOfTime(@Nullable Change newest, List<Change> batch) {
        Change before = newest;
        for (Change change : batch) {
            if (before != null
                    && before.position().moment().isAfter(change.position().moment())) {
                return false;
            }
            before = change;
        }
        return true;
    }

    private static void moveInLog(
            List<Change> batch, List<Integer> indexes, Reach reach, Pages pages, Predicate<Change> undone) {
        List<Moment> byStored = indexes.stream()
                .map(i -> afterStored(batch.get(i).position(), reach, pages, undone))
                .toList();
        Placed placed = new Placed(byStored);
        for (int i = 0; i < indexes.size(); i++) {
            Change change = batch.get(indexes.get(i));
            Moment own = change.position().moment();
            Moment moment = placed.place(change.position(), byStored.get(i), reach.from(own));
            if (moment.isAfter(own)) {
                batch.set(indexes.get(i), change.movedTo(moment));
            }
        }
    }

    /** The change's own moment, or that of its latest stored forerunner if that is later. */
    private static Moment afterStored(Position own, Reach reach, Pages pages, Predicate<Change> undone) {
        Moment limit = reach.from(own.moment());
        Change forerunner = pages.last(
                entry -> !entry.first().moment().isAfter(limit)
                        && entry.lowest().stream().anyMatch(lowest -> isLower(lowest, own)),
                change -> change.kind() != Change.Kind.END
                        && isLower(change.position(), own)
                        && change.position().place().compareTo(own.place()) < 0
                        && !change.position().moment().isAfter(limit)
                        && !undone.test(change));
        Moment found = forerunner == null ? own.moment() : forerunner.position().moment();
        return found.isAfter(own.moment()) ? found : own.moment();
    }

    private static boolean isLower(Position one, Position other) {
        return one.place().sharesLogWith(other.place()) && one.compareSequences(other) < 0;
    }
}
