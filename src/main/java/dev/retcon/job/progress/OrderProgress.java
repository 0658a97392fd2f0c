package dev.retcon.job.progress;

import dev.retcon.engine.orders.Order;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * How far one subtask has carried out the orders. It is committed along with their effects.
 *
 * @param subtasks how many the run has
 * @param read the next offset of the orders topic
 * @param unfinished the ids of orders that it has read, and that have not reached all keys, or a table that the job lacks
 * @param editing the tables in which an edit has not reached all keys
 * @param sweeping whether it is going through its keys
 * @param swept how many of them it has looked at in this pass
 */
public record OrderProgress(
        long run, int subtasks, long read, Set<String> unfinished, Set<String> editing, boolean sweeping, long swept)
        implements SubtaskReport {
    /** Format 2 has no {@code editing}. */
    public OrderProgress {
        editing = Objects.requireNonNullElse(editing, Set.of());
    }

    /** What holds for all subtasks. */
    public OrderProgress and(OrderProgress other) {
        Set<String> all = new TreeSet<>(unfinished);
        all.addAll(other.unfinished);
        Set<String> tables = new TreeSet<>(editing);
        tables.addAll(other.editing);
        return new OrderProgress(
                run,
                subtasks,
                Math.min(read, other.read),
                all,
                tables,
                sweeping || other.sweeping,
                swept + other.swept);
    }

    public boolean hasDone(Order order, long offset) {
        return offset < read && !unfinished.contains(order.id());
    }
}
