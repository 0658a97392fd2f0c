package dev.retcon.engine;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.Outcome;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.Turn;
import dev.retcon.engine.timeline.report.Corrections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out the visits to one table's keys, under its rules and the standing orders. For one thread. */
public final class TableEngine {
    private final String table;
    private final Timeline timeline;
    private final StandingOrders orders;
    private final Consumer<Order> followUps;

    /** @param followUps gets the orders that a visit gives for other keys, which may lie in other subtasks */
    public TableEngine(String table, Timeline timeline, StandingOrders orders, Consumer<Order> followUps) {
        this.table = table;
        this.timeline = timeline;
        this.orders = orders;
        this.followUps = followUps;
    }

    /** Puts the new changes in their places, or takes out what has been undone. Either way the key meets all tasks that are due. */
    public Outcome visit(Visit visit, PageStore store, Corrections out) {
        Key key = visit.key();
        Map.Entry<Integer, Rules> earlier = visit.order().isEmpty() ? null : earlierEdition(store);
        // An erase runs under the key's earlier settings, since editing the key first would write the erased values
        // once more. The sweep edits what is left.
        Turn turn = earlier == null
                ? open(key, store, out)
                : timeline.under(earlier.getValue(), earlier.getKey())
                        .open(key, store, orders.of(table).of(key), out.under(earlier.getKey()));
        return followUp(
                key, visit.rechecks() ? turn.recheck() : turn.add(withoutUndone(key, visit.changes()), visit.order()));
    }

    /** Lets the changes count that have waited for this time. An undo that is still on its way to the key holds already. */
    public Outcome release(Key key, long due, PageStore store, Corrections out) {
        return followUp(key, open(key, store, out).release(due, changes -> withoutUndone(key, changes)));
    }

    /** A key is taken to the present settings first, so that all else is written under those. */
    private Turn open(Key key, PageStore store, Corrections out) {
        Map.Entry<Integer, Rules> earlier = earlierEdition(store);
        if (earlier != null) {
            timeline.edit(key, store, earlier.getValue(), out.since(earlier.getKey()));
        }
        return timeline.open(key, store, orders.of(table).of(key), out);
    }

    /** The number and the rules that the key's rows were written under; null if they follow the present settings. */
    private Map.@Nullable Entry<Integer, Rules> earlierEdition(PageStore store) {
        NavigableMap<Integer, Rules> earlier = orders.of(table).earlier();
        Head head = earlier.isEmpty() ? null : store.head();
        return head != null && head.edition() < timeline.edition() ? earlier.floorEntry(head.edition()) : null;
    }

    private List<Change> withoutUndone(Key key, List<Change> changes) {
        UndoIndex undos = orders.undos();
        for (Change change : changes) {
            if (undos.coveringFresh(table, key, change) != null) {
                return changes.stream()
                        .filter(each -> undos.coveringFresh(table, key, each) == null)
                        .toList();
            }
        }
        return changes;
    }

    /** The keys that had been merged into an erased one are erased just as far, and the orders topic learns of each erasure. */
    private Outcome followUp(Key key, Outcome outcome) {
        for (Change merge : outcome.erasedMerges()) {
            if (!orders.of(table).isUndoing(key, merge)) {
                Erase.ofMerged(table, merge.patch(), outcome.erasure()).forEach(followUps);
            }
        }
        if (outcome.erasureIsNews() || orders.of(table).lacks(key, outcome.erasure())) {
            followUps.accept(Erase.ofRecord(table, key, outcome.erasure(), outcome.eraseRecord()));
        }
        return outcome;
    }
}
