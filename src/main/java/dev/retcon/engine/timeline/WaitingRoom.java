package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.ends.KeyCloses;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rule of {@code future: wait}, for one visit to a key. A change that is dated after the clock stays in the key's
 * calendar, outside the pages, so nothing that reads the pages needs a clock.
 *
 * <p>An erase <em>forestalls</em> a change that had arrived and was not yet due when the erase arrived. That rests on the
 * records alone, so it holds whichever of the two is read first and however late, also in a rebuild. For this the
 * calendar keeps the key's erases too.
 *
 * <p>The end that a truncate gives waits as well, but only as a reminder: whether the key needs it is worked out again when
 * the time comes.
 */
final class WaitingRoom {
    /** Where the erases lie in the calendar. */
    static final long ERASES = Long.MIN_VALUE;

    private static final long NEVER_WAITS = Long.MIN_VALUE;

    private final Map<InputId, Rules.Wait> waits;
    private final PageStore.Calendar calendar;
    private final long now;
    private final Outcome outcome;
    private final List<Position> takenEnds = new ArrayList<>(0);
    private @Nullable List<Change> erases;
    private boolean erased;

    WaitingRoom(Map<InputId, Rules.Wait> waits, PageStore.Calendar calendar, long now, Outcome outcome) {
        this.outcome = outcome;
        this.now = now;
        this.waits = waits;
        this.calendar = calendar;
    }

    static List<Long> dueTimes(PageStore.Calendar calendar) {
        return calendar.times().stream().filter(time -> time != ERASES).sorted().toList();
    }

    /** Keeps the changes that are dated after the clock, and returns those that count. */
    List<Change> admit(List<Change> batch) {
        for (Change change : batch) {
            if (change.kind() == Change.Kind.ERASE && dueOf(change, waits) <= now) {
                erase(change);
            }
        }
        if (waits.isEmpty()) {
            return batch;
        }
        List<Change> counting = new ArrayList<>(batch.size());
        Map<Long, List<Change>> ahead = new HashMap<>();
        for (Change change : batch) {
            long due = dueOf(change, waits);
            if (isForestalled(change)) {
                outcome.countErased(change);
            } else if (due > now) {
                ahead.computeIfAbsent(due, first -> new ArrayList<>()).add(change);
            } else {
                counting.add(change);
            }
        }
        ahead.forEach(this::add);
        return counting;
    }

    /** Keeps the ends that are dated after the clock, and returns all else. */
    List<Change> holdEnds(List<Change> changes) {
        if (waits.isEmpty()) {
            return changes;
        }
        List<Change> counting = new ArrayList<>(changes.size());
        for (Change change : changes) {
            long due = dueOf(change, waits);
            if (change.kind() != Change.Kind.END || due <= now) {
                counting.add(change);
            } else if (!calendar.get(due).contains(change)) {
                add(due, List.of(change));
            }
        }
        return counting;
    }

    /** Makes a close due again if its waiting end has been taken out, and every later close with it. */
    KeyCloses remind(KeyCloses closes) {
        return takenEnds.isEmpty() ? closes : closes.dueFrom(Collections.min(takenEnds));
    }

    private void add(long due, List<Change> changes) {
        List<Change> all = new ArrayList<>(calendar.get(due));
        all.addAll(changes);
        calendar.put(due, all);
        outcome.countWaiting(due, changes.size());
    }

    void forEach(Consumer<Change> waiting) {
        dueTimes(calendar).forEach(due -> calendar.get(due).forEach(waiting));
    }

    /** Takes out all that fit, and returns them without the ends. */
    List<Change> takeAll(Predicate<Change> fits) {
        return dueTimes(calendar).stream()
                .flatMap(due -> take(due, fits).stream())
                .toList();
    }

    /** Takes out those of one due time that fit, and returns them without the ends. */
    List<Change> take(long due, Predicate<Change> fits) {
        List<Change> taken = new ArrayList<>();
        List<Change> left = new ArrayList<>();
        calendar.get(due).forEach(change -> (fits.test(change) ? taken : left).add(change));
        if (!taken.isEmpty()) {
            calendar.put(due, left);
            outcome.countWaiting(due, -taken.size());
        }
        taken.removeIf(change -> change.kind() == Change.Kind.END
                && takenEnds.add(change.unmoved().position()));
        return taken;
    }

    /**
     * Whether an erase has come that may forestall changes in the pages. If it was read late, changes that it caught
     * waiting have moved there since.
     */
    boolean hasNewErase() {
        return erased;
    }

    boolean isForestalled(Change change) {
        return isForestalled(waits, change, this::erases);
    }

    static boolean isForestalled(Map<InputId, Rules.Wait> waits, Change change, Supplier<List<Change>> erases) {
        long due = dueOf(change, waits);
        long arrival = change.position().place().arrival();
        // Without its arrival, nothing shows that a change ever waited.
        return arrival != LogPlace.UNSTAMPED
                && due > arrival
                && erases.get().stream().anyMatch(erase -> forestalls(erase, change, due, waits));
    }

    private void erase(Change erase) {
        for (long due : dueTimes(calendar)) {
            take(due, change -> forestalls(erase, change, due, waits)).forEach(outcome::countErased);
        }
        if (!waits.isEmpty() && !erases().contains(erase)) {
            erases().add(erase);
            calendar.put(ERASES, List.copyOf(erases()));
            erased = true;
            outcome.noteEraseRecord(erase);
        }
    }

    private static boolean forestalls(Change erase, Change change, long due, Map<InputId, Rules.Wait> waits) {
        LogPlace own = change.position().place();
        LogPlace erasing = erase.position().place();
        boolean inOneLog = own.topic().equals(erasing.topic()) && own.partition() == erasing.partition();
        boolean arrivedBefore = inOneLog ? own.compareTo(erasing) < 0 : own.arrival() <= erasing.arrival();
        boolean caughtWaiting = arrivedBefore && due > erasing.arrival() && !endsSurvivingRow(erase, change, waits);
        return change.kind() != Change.Kind.ERASE
                && change.kind() != Change.Kind.END
                && (caughtWaiting || Erasure.of(erase).coversTime(change.position()));
    }

    /** An imported row that starts after the erase, and was due before that arrived, stays. So it must still end. */
    private static boolean endsSurvivingRow(Change erase, Change change, Map<InputId, Rules.Wait> waits) {
        Moment start = change.imported() == null ? null : change.imported().start();
        Rules.Wait wait = waits.get(change.position().place().input());
        return start != null
                && wait != null
                && start.isAfter(erase.position().moment())
                && wait.due(start) <= erase.position().place().arrival();
    }

    private static long dueOf(Change change, Map<InputId, Rules.Wait> waits) {
        Rules.Wait wait = waits.get(change.position().place().input());
        return wait == null ? NEVER_WAITS : wait.due(change.position().moment());
    }

    private List<Change> erases() {
        if (erases == null) {
            erases = new ArrayList<>(calendar.get(ERASES));
        }
        return erases;
    }
}
