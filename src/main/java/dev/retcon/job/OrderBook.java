package dev.retcon.job;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.ends.Close;
import dev.retcon.engine.timeline.ends.Closes;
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
import java.util.stream.Stream;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.OperatorStateStore;

/**
 * What a subtask knows of the orders: the undos and closes that stand, and the tables in which each has reached every key. An order that
 * has not is swept in, also after a restore, or when its table comes back into the job file.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in restore().
public final class OrderBook implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Submission run;
    private transient ListState<byte[]> state;
    private transient Map<String, Undo> undos;
    private transient Map<String, Undo> filters;
    private transient List<Erase> deferred;
    private transient Set<String> reached;
    private transient CloseBook closes;

    /** By table. It is emptied whenever an order comes or is done. */
    private transient Map<String, Closes> standing;

    /** What has yet to reach all keys of one table. */
    record Due(List<Undo> undos, List<Close> closes) {}

    /**
     * A subtask's part of the union state. All have the same orders at a barrier, so only the first stores them.
     *
     * @param deferred erases in tables that the job file lacks
     * @param reached each as an order's id, a slash and a table, or as the place of a close
     */
    record Part(List<Undo> undos, List<Erase> deferred, Set<String> reached) {}

    OrderBook(Submission run) {
        this.run = run;
    }

    void restore(OperatorStateStore store) throws Exception {
        state = store.getUnionListState(Uids.orderBook());
        undos = new LinkedHashMap<>();
        filters = new HashMap<>();
        deferred = new ArrayList<>();
        standing = new HashMap<>();
        closes = new CloseBook(store);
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
        closes.snapshot(first);
    }

    void add(Undo undo) {
        undos.putIfAbsent(undo.id(), undo.visiting(Map.of()));
        filterBy(undo);
        standing.clear();
    }

    void addClosings(byte[] bytes) {
        closes.add(bytes);
    }

    /** At a barrier, once all that came ahead of it has arrived. */
    void admitClosings() {
        if (closes.admit()) {
            standing.clear();
        }
    }

    Closes closes(StateKey key) {
        Closes ofKey = closes(key.table());
        if (!ofKey.isEmpty()) {
            for (Undo undo : known().filter(each -> key.key().json().equals(each.onlyKey()))
                    .toList()) {
                ofKey = ofKey.without(place -> undo.covers(key, place));
            }
        }
        return ofKey;
    }

    /** If so, it concerns keys that its records do not name. */
    boolean voidsAClose(Undo undo, String table) {
        return closes.of(table).stream()
                .flatMap(close -> close.places().stream())
                .anyMatch(place -> undo.coversWhole(table, place));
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
    Map<String, Due> unswept() {
        Map<String, Due> unswept = new HashMap<>();
        for (Table table : run.job().tables()) {
            Due due = new Due(
                    undos.values().stream()
                            .filter(undo -> !reached.contains(undo.id() + "/" + table.name()) && undo.concerns(table))
                            .toList(),
                    closes(table.name()).due());
            if (!due.undos().isEmpty() || !due.closes().isEmpty()) {
                unswept.put(table.name(), due);
            }
        }
        return unswept;
    }

    void noteReached(String table, Due due) {
        due.undos().forEach(undo -> noteReached(undo, table));
        due.closes().forEach(close -> reached.add(nameOf(close, table)));
        standing.clear();
    }

    void noteReached(Undo undo, String table) {
        reached.add(undo.id() + "/" + table);
    }

    Set<String> unfinished() {
        Set<String> ids = new TreeSet<>();
        unswept().values().forEach(due -> due.undos().forEach(undo -> ids.add(undo.id())));
        deferred.forEach(erase -> ids.add(erase.id()));
        return ids;
    }

    private Closes closes(String table) {
        return standing.computeIfAbsent(table, first -> {
            List<Close> all = closes.of(table);
            return new Closes(
                            all,
                            all.stream()
                                    .filter(close -> !reached.contains(nameOf(close, table)))
                                    .toList())
                    .without(place -> known().anyMatch(undo -> undo.coversWhole(table, place)));
        });
    }

    private Stream<Undo> known() {
        return filters.values().stream().map(filter -> undos.getOrDefault(filter.id(), filter));
    }

    private static String nameOf(Close close, String table) {
        LogPlace place = close.place();
        return place.input().path(table) + "/" + place.partition() + "/" + place.offset() + "/" + place.element() + "/"
                + place.arrival();
    }

    private void filterBy(Undo undo) {
        filters.putIfAbsent(undo.id(), undo.within(run.topics()));
    }
}
