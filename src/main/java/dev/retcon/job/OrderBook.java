package dev.retcon.job;

import dev.retcon.commit.Run;
import dev.retcon.config.Table;
import dev.retcon.model.Change;
import dev.retcon.orders.Erase;
import dev.retcon.orders.Undo;
import dev.retcon.state.Documents;
import dev.retcon.state.StateKey;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.OperatorStateStore;

/**
 * What a subtask knows of the orders: the undos that stand, and the tables in which each has reached every key. An order that
 * has not is swept in, also after a restore, or when its table comes back into the job file.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in restore().
public final class OrderBook implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Run run;
    private transient ListState<byte[]> state;
    private transient Map<String, Undo> undos;
    private transient Map<String, Undo> filters;
    private transient List<Erase> deferred;
    private transient Set<String> reached;

    /**
     * A subtask's part of the union state. All have the same orders at a barrier, so only the first stores them.
     *
     * @param deferred erases in tables that the job file lacks
     * @param reached each as an order's id, a slash and a table
     */
    record Part(List<Undo> undos, List<Erase> deferred, Set<String> reached) {}

    OrderBook(Run run) {
        this.run = run;
    }

    void restore(OperatorStateStore store) throws Exception {
        state = store.getUnionListState(Uids.orderBook());
        undos = new LinkedHashMap<>();
        filters = new HashMap<>();
        deferred = new ArrayList<>();
        run.undos().forEach(this::filterBy);
        Set<String> byAll = null;
        for (byte[] json : state.get()) {
            Part part = Documents.read(json, Part.class);
            part.undos().forEach(this::add);
            deferred.addAll(part.deferred());
            byAll = byAll == null ? new HashSet<>(part.reached()) : byAll;
            byAll.retainAll(part.reached());
        }
        reached = byAll == null ? new HashSet<>() : byAll;
    }

    void snapshot(boolean first) throws Exception {
        Part part = first
                ? new Part(List.copyOf(undos.values()), deferred, reached)
                : new Part(List.of(), List.of(), reached);
        state.update(List.of(Documents.write(part)));
    }

    void add(Undo undo) {
        undos.putIfAbsent(undo.id(), undo.visiting(Map.of()));
        filterBy(undo);
    }

    /** Of changes that have just been read, those that no undo covers. */
    List<Change> withoutUndone(StateKey key, List<Change> changes) {
        List<Change> left = changes;
        for (Undo undo : filters.values()) {
            if (left.stream().anyMatch(change -> undo.covers(key, change))) {
                left = left.stream().filter(change -> !undo.covers(key, change)).toList();
            }
        }
        return left;
    }

    void defer(Erase erase) {
        deferred.add(erase);
    }

    List<Erase> takeDeferred() {
        List<Erase> taken = deferred;
        deferred = new ArrayList<>();
        return taken;
    }

    /** By table, the orders that have yet to reach all of its keys. */
    Map<String, List<Undo>> unswept() {
        Map<String, List<Undo>> unswept = new HashMap<>();
        for (Table table : run.job().tables()) {
            undos.values().stream()
                    .filter(undo -> !reached.contains(undo.id() + "/" + table.name()) && undo.concerns(table))
                    .forEach(undo -> unswept.computeIfAbsent(table.name(), name -> new ArrayList<>())
                            .add(undo));
        }
        return unswept;
    }

    void noteReached(Undo undo, String table) {
        reached.add(undo.id() + "/" + table);
    }

    Set<String> unfinished() {
        Set<String> ids = new TreeSet<>();
        unswept().values().forEach(orders -> orders.forEach(undo -> ids.add(undo.id())));
        deferred.forEach(erase -> ids.add(erase.id()));
        return ids;
    }

    private void filterBy(Undo undo) {
        filters.putIfAbsent(undo.id(), undo.within(run.topics()));
    }
}
