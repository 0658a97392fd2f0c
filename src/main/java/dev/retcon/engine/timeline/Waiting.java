package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.rules.Rules;
import java.util.List;

/**
 * A change that is dated ahead, and does not count yet.
 *
 * @param due when it will, in epoch milliseconds
 */
public record Waiting(long due, Change change) {
    /** The erases that a key keeps, in order to drop waiting changes that are read after them. */
    public static List<Change> erasesIn(PageStore store) {
        return store.calendar().get(WaitingRoom.ERASES);
    }

    /** Whether an erase drops a change that had to wait when it arrived. */
    public static boolean isDroppedBy(Change erase, Change change, Rules rules) {
        return WaitingRoom.isForestalled(rules.waits(), change, () -> List.of(erase));
    }

    /** A key's waiting changes, in the order in which they are due. */
    public static List<Waiting> in(PageStore store) {
        PageStore.Calendar calendar = store.calendar();
        return WaitingRoom.dueTimes(calendar).stream()
                .flatMap(due -> calendar.get(due).stream().map(change -> new Waiting(due, change)))
                .toList();
    }

    /** Puts an entry of a calendar into another store. A key whose changes all wait gets a head, by which a sweep finds it. */
    public static void restore(PageStore store, long time, List<Change> changes) {
        store.calendar().put(time, changes);
        if (store.head() == null) {
            store.putHead(Head.UNRULED);
        }
    }

    /** Whether it was dated ahead when it arrived, in an input that lets such changes wait. */
    public static boolean hadToWait(Change change, Rules rules) {
        LogPlace place = change.position().place();
        Rules.Wait wait = rules.waits().get(place.input());
        return wait != null && wait.due(change.position().moment()) > place.arrival();
    }
}
