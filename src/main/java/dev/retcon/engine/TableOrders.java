package dev.retcon.engine;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.KeyOrders;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.ends.KeyCloses;
import dev.retcon.engine.timeline.prune.Horizon;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table's share of the {@link StandingOrders}. */
final class TableOrders {
    private final String table;
    private final Rules rules;
    private final UndoIndex undos;
    private final StandingCloses closes;
    private final Set<Task> tasks = new HashSet<>();

    /** The erasures that the orders topic has, by key. Null unless {@link Task#ERASURES} is under way. */
    private @Nullable Map<Key, Erasure> recorded;

    private Horizon horizon = Horizon.NONE;
    private String prune = "";

    /** The rules of the editions that some keys may still have, each from its number on. */
    private NavigableMap<Integer, Rules> earlier = Collections.emptyNavigableMap();

    private long offset = -1;
    private String order = "";

    TableOrders(String table, Rules rules, UndoIndex undos) {
        this.table = table;
        this.rules = rules;
        this.undos = undos;
        closes = new StandingCloses(table, undos, close -> tasks.contains(Task.of(close)));
    }

    /** Goes on from a checkpoint. If the orders topic is no longer the one that it knew, all orders are taken anew. */
    void resume(Standing saved, OrderHistory history) {
        if (!saved.equals(Standing.UNKNOWN)) {
            tasks.clear();
        }
        tasks.addAll(saved.tasks());
        recorded = tasks.contains(Task.ERASURES) ? history.erasures(table) : null;
        closes.forgetWhatIsDue();
        if (history.has(saved.offset(), saved.order())) {
            offset = saved.offset();
            order = saved.order();
        }
    }

    Standing standing() {
        return new Standing(offset, order, tasks());
    }

    Set<Task> tasks() {
        return Set.copyOf(tasks);
    }

    void finish(Set<Task> done) {
        tasks.removeAll(done);
        recorded = tasks.contains(Task.ERASURES) ? recorded : null;
        closes.forgetWhatIsDue();
        if (tasks.stream().noneMatch(task -> task.kind() == Task.Kind.EDIT)) {
            earlier = Collections.emptyNavigableMap();
        }
    }

    /** Forgets the closes that the horizon has outdated, once every key has met them. Returns their records. */
    Set<CloseRecord> dropOutdatedCloses() {
        Set<CloseRecord> outdated =
                tasks.isEmpty() && !horizon.equals(Horizon.NONE) ? closes.outdatedBy(horizon, rules) : Set.of();
        if (!outdated.isEmpty()) {
            closes.remove(outdated);
        }
        return outdated;
    }

    void edit(NavigableMap<Integer, Rules> editions, int present) {
        earlier = editions;
        // A checkpoint may have the task of an edit that this one replaces, or that a repair has finished.
        tasks.removeIf(task -> task.kind() == Task.Kind.EDIT);
        if (!editions.isEmpty()) {
            tasks.add(new Task(Task.Kind.EDIT, Integer.toString(present)));
        }
    }

    NavigableMap<Integer, Rules> earlier() {
        return earlier;
    }

    Horizon horizon() {
        return horizon;
    }

    void raiseHorizon(Prune order) {
        horizon = horizon.and(order.horizon());
        prune = order.id();
    }

    KeyOrders of(Key key) {
        KeyCloses ofKey = closes.of(key);
        return new KeyOrders(
                ofKey, change -> undoOf(key, change, ofKey), change -> isUndoing(key, change), horizon, prune);
    }

    private @Nullable String undoOf(Key key, Change stored, KeyCloses ofKey) {
        if (stored.kind() == Change.Kind.END) {
            return ofKey.undoOf(stored);
        }
        Undo undo = undos.coveringStored(table, key, stored);
        return undo == null ? null : undo.id();
    }

    /** Whether an undo that came earlier covers a stored change, and its sweep has yet to take that out. */
    boolean isUndoing(Key key, Change stored) {
        Undo undo = undos.coveringStored(table, key, stored);
        return undo != null && tasks.contains(Task.of(undo));
    }

    /**
     * Whether the orders topic lacks a part of this erasure. The caller must then write it there, since it counts as
     * recorded from now on.
     */
    boolean lacks(Key key, Erasure erasure) {
        if (recorded == null || erasure.equals(Erasure.NONE)) {
            return false;
        }
        Erasure known = recorded.getOrDefault(key, Erasure.NONE);
        return !recorded.merge(key, erasure, Erasure::and).equals(known);
    }

    StandingCloses closes() {
        return closes;
    }

    void add(List<CloseRecord> closeRecords) {
        closes.add(closeRecords).forEach(close -> tasks.add(Task.of(close)));
    }

    /** Hands on the visits that an order calls for, unless the table has taken it before. */
    void take(OrderHistory.Entry entry, Consumer<Visit> visits) {
        if (entry.offset() <= offset) {
            return;
        }
        boolean opensOrder = !entry.order().id().equals(order);
        offset = entry.offset();
        order = entry.order().id();
        if (entry.order() instanceof Undo undo && undo.concerns(table, rules)) {
            undo(undo, opensOrder, visits);
        } else if (entry.order() instanceof Prune given && given.table().equals(table)) {
            tasks.add(new Task(Task.Kind.PRUNE, given.id()));
        } else if (entry.order() instanceof Erase erase && erase.table().equals(table)) {
            erase.keys()
                    .forEach(key ->
                            visits.accept(new Visit(table, new Key(key), List.of(erase.change()), false, erase.id())));
        }
    }

    /**
     * A large undo is several neighbouring records, each with some keys of one table. The table needs a sweep only if none
     * of them names its keys, which is not known at the first. So the first sets the task, and one that names keys takes it
     * away again. An undo that voids a close keeps its task, since it concerns keys that its records do not name.
     */
    private void undo(Undo undo, boolean opensOrder, Consumer<Visit> visits) {
        List<String> keys = undo.visits().get(table);
        if (keys == null && opensOrder) {
            tasks.add(Task.of(undo));
        } else if (keys != null) {
            keys.forEach(key -> visits.accept(Visit.rechecking(table, new Key(key))));
            if (undo.onlyKey() == null && closes.isHitBy(undo)) {
                tasks.add(Task.of(undo));
            } else {
                tasks.remove(Task.of(undo));
            }
        }
    }
}
