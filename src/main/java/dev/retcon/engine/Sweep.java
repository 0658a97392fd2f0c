package dev.retcon.engine;

import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Takes the {@link Task tasks} to every key of a subtask, in as many slices as its caller likes. It stores nothing: after a
 * restore it starts again, since a visit that is repeated changes nothing. Tasks that come during a pass share the next.
 */
public final class Sweep implements AutoCloseable {
    private final StandingOrders orders;
    private final Supplier<Stream<TableKey>> allKeys;
    private final Consumer<Visit> visitor;
    private final Set<String> rechecked = new HashSet<>();
    private Map<String, Set<Task>> tasks = Map.of();
    private Stream<TableKey> keys = Stream.empty();
    private Iterator<TableKey> rest = Collections.emptyIterator();
    private long swept;

    /** @param allKeys gives the keys that there are now, in a stream that later writes do not disturb */
    public Sweep(StandingOrders orders, Supplier<Stream<TableKey>> allKeys, Consumer<Visit> visitor) {
        this.orders = orders;
        this.allKeys = allKeys;
        this.visitor = visitor;
    }

    /** Starts a pass if there is a task and none is under way, and says whether it did. */
    public boolean startIfDue() {
        if (isUnderWay()) {
            return false;
        }
        tasks = orders.tasks();
        swept = 0;
        rechecked.clear();
        tasks.forEach((table, own) -> {
            if (own.stream().anyMatch(task -> task.kind() == Task.Kind.UNDO)) {
                rechecked.add(table);
            }
        });
        if (isUnderWay()) {
            keys = allKeys.get();
            rest = keys.iterator();
        }
        return isUnderWay();
    }

    /** Visits the next key. If there is none left, it ends the pass and returns false. */
    public boolean step() {
        if (!rest.hasNext()) {
            tasks.forEach(orders::finish);
            tasks = Map.of();
            close();
            return false;
        }
        TableKey key = rest.next();
        if (tasks.containsKey(key.table())) {
            visitor.accept(new Visit(key.table(), key.key(), List.of(), rechecked.contains(key.table()), ""));
        }
        swept++;
        return true;
    }

    /** Does all that is due in one go. */
    public void run() {
        while (isUnderWay() || startIfDue()) {
            step();
        }
    }

    public boolean isUnderWay() {
        return !tasks.isEmpty();
    }

    /** How many keys this pass has looked at. */
    public long swept() {
        return swept;
    }

    @Override
    public void close() {
        keys.close();
        rest = Collections.emptyIterator();
    }
}
