package dev.retcon.engine;

import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.engine.timeline.prune.Horizon;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * All that holds for keys beside their own records, as one subtask knows it: the undos, the closes, and how far each
 * table is with them.
 *
 * <p>An undo holds as a filter from the moment that it is known. It is <em>taken</em> when its turn comes in the orders
 * topic, and then reaches the changes that are stored. Each table has its own place in that topic, so one that is new, or
 * back in the job file, takes all that it has missed.
 */
public final class StandingOrders {
    private final UndoIndex undos;
    private final Map<String, TableOrders> tables = new LinkedHashMap<>();
    private final Map<String, List<CloseRecord>> closeRecords = new TreeMap<>();

    /** The standings of tables that have state but have left the job file. They are kept for their return. */
    private final Map<String, Standing> absent = new HashMap<>();

    /**
     * For each table that the job file lacks, the ids of its erases. They wait until it returns, or another table
     * inherits them.
     */
    private final Map<String, Set<String>> deferred = new HashMap<>();

    private List<OrderHistory.Entry> backlog = List.of();
    private long closeRecordsChanged;

    /**
     * @param rules by table
     * @param topicIds by name, of the input topics as they are now
     */
    public StandingOrders(Map<String, Rules> rules, Map<String, String> topicIds) {
        undos = new UndoIndex(topicIds);
        rules.forEach((table, own) -> tables.put(table, new TableOrders(table, own, undos)));
    }

    /** For one table that has no orders, as in a preview. */
    public static StandingOrders none(String table, Rules rules) {
        return new StandingOrders(Map.of(table, rules), Map.of());
    }

    /**
     * Goes on from a checkpoint, whose close records must have been added before. A table that it does not know has every order
     * still to take.
     */
    public void resume(Map<String, Standing> saved, OrderHistory history) {
        history.entries().forEach(entry -> know(entry.order()));
        saved.forEach((table, standing) -> {
            if (tables.containsKey(table)) {
                of(table).resume(standing, history);
            } else {
                absent.put(table, standing);
            }
        });
        backlog = history.entries();
    }

    /** By table, for a checkpoint. */
    public Map<String, Standing> standings() {
        Map<String, Standing> all = new HashMap<>(absent);
        tables.forEach((table, orders) -> all.put(table, orders.standing()));
        return all;
    }

    /** The close records of each table, for a checkpoint. Those that an undo covers are among them. */
    public Map<String, List<CloseRecord>> closeRecords() {
        return Collections.unmodifiableMap(closeRecords);
    }

    /** How often {@link #closeRecords} has changed, so that a checkpoint need not write them anew each time. */
    public long closeRecordsChanged() {
        return closeRecordsChanged;
    }

    /** Lets truncates and the ends of extracts hold. The rows that came ahead of them must be at hand by now. */
    public void add(String table, List<CloseRecord> more) {
        closeRecords.computeIfAbsent(table, first -> new ArrayList<>()).addAll(more);
        closeRecordsChanged += more.size();
        if (tables.containsKey(table) && !more.isEmpty()) {
            of(table).add(more);
        }
    }

    /** Lets an undo or a prune hold for every key that is visited from now on. */
    public void know(Order order) {
        if (order instanceof Undo undo && undos.add(undo)) {
            tables.values().forEach(table -> table.closes().meet(undo));
        } else if (order instanceof Prune prune && tables.containsKey(prune.table())) {
            of(prune.table()).raiseHorizon(prune);
        }
    }

    /**
     * Sets the task of taking every key of a table to its present settings.
     *
     * @param earlier the rules that keys may have been written under, by the first edition that had them, starting at
     *     0. It is empty if all keys follow the present settings
     */
    public void edit(String table, NavigableMap<Integer, Rules> earlier, int present) {
        of(table).edit(earlier, present);
    }

    /** Whether all keys of the table are known to follow its present edition. That is never so if the job file lacks it. */
    public boolean hasSwept(String table) {
        return tables.containsKey(table) && of(table).earlier().isEmpty();
    }

    /** The tables of the job file in which some keys may still be as an earlier edition wrote them. */
    public Set<String> editing() {
        return tables.keySet().stream().filter(table -> !hasSwept(table)).collect(Collectors.toSet());
    }

    public Horizon horizon(String table) {
        return of(table).horizon();
    }

    /** Takes the orders that were given while the job was stopped. Only the first call has anything to do. */
    public void catchUp(Consumer<Visit> visits) {
        List<OrderHistory.Entry> missed = backlog;
        backlog = List.of();
        missed.forEach(entry -> take(entry, visits));
    }

    /** Hands on the visits that an order calls for at once, to the keys of all subtasks. */
    public void take(OrderHistory.Entry entry, Consumer<Visit> visits) {
        catchUp(visits);
        know(entry.order());
        if (entry.order() instanceof Erase erase && erase.changesRows() && !tables.containsKey(erase.table())) {
            Standing standing = absent.get(erase.table());
            if (standing == null || standing.offset() < entry.offset()) {
                deferred.computeIfAbsent(erase.table(), first -> new HashSet<>())
                        .add(erase.id());
            }
        } else if (entry.order() instanceof Inheritance inheritance) {
            inheritance.from().forEach(deferred::remove);
        }
        tables.values().forEach(table -> table.take(entry, visits));
    }

    /** The ids of the orders that have been taken, and have not reached all their keys. */
    public Set<String> unfinished() {
        Set<String> ids = new TreeSet<>();
        deferred.values().forEach(ids::addAll);
        tasks().values().stream()
                .flatMap(Set::stream)
                .filter(task -> task.kind() == Task.Kind.UNDO || task.kind() == Task.Kind.PRUNE)
                .forEach(task -> ids.add(task.name()));
        return ids;
    }

    /** The tasks of each table that has any. */
    Map<String, Set<Task>> tasks() {
        Map<String, Set<Task>> tasks = new HashMap<>();
        tables.forEach((table, orders) -> tasks.put(table, orders.tasks()));
        tasks.values().removeIf(Set::isEmpty);
        return tasks;
    }

    void finish(String table, Set<Task> done) {
        of(table).finish(done);
        Set<CloseRecord> outdated = of(table).dropOutdatedCloses();
        if (!outdated.isEmpty()) {
            Objects.requireNonNull(closeRecords.get(table)).removeAll(outdated);
            closeRecordsChanged++;
        }
    }

    UndoIndex undos() {
        return undos;
    }

    TableOrders of(String table) {
        return Objects.requireNonNull(tables.get(table));
    }
}
