package dev.retcon.job.progress;

import dev.retcon.engine.orders.Order;
import java.util.Set;
import java.util.TreeSet;

/**
 * How far one subtask has carried out the orders. It is committed along with their effects.
 *
 * @param subtasks how many the run has
 * @param read the next offset of the orders topic
 * @param unfinished the ids of orders that it has read, and that have not reached all keys, or a table that the job lacks
 * @param sweeping whether it is going through its keys
 * @param swept how many of them it has looked at in this pass
 */
public record OrderProgress(long run, int subtasks, long read, Set<String> unfinished, boolean sweeping, long swept)
        implements SubtaskReport {
    /** What holds for all subtasks. */
    public OrderProgress and(OrderProgress other) {
        Set<String> all = new TreeSet<>(unfinished);
        all.addAll(other.unfinished);
        return new OrderProgress(
                run, subtasks, Math.min(read, other.read), all, sweeping || other.sweeping, swept + other.swept);
    }

    public boolean hasDone(Order order, long offset) {
        return offset < read && !unfinished.contains(order.id());
    }
}
