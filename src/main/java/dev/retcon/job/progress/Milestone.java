package dev.retcon.job.progress;

import dev.retcon.engine.orders.Order;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Records how far one subtask had come at some time, either in carrying out the orders or in compacting its state after
 * them.
 *
 * @param at in epoch milliseconds
 */
public record Milestone(int subtask, OrderProgress progress, long at) {

    /** The first time at which all subtasks of the job had done an order. The job may have been rescaled meanwhile. */
    public static OptionalLong reached(Collection<Milestone> milestones, Order order, long offset) {
        Map<Integer, Map<Integer, Long>> firstByParallelism = new HashMap<>();
        for (Milestone milestone : milestones) {
            if (milestone.progress.hasDone(order, offset)) {
                firstByParallelism
                        .computeIfAbsent(milestone.progress.subtasks(), first -> new HashMap<>())
                        .merge(milestone.subtask, milestone.at, Math::min);
            }
        }
        return firstByParallelism.entrySet().stream()
                .filter(firsts -> firsts.getValue().size() == firsts.getKey())
                .mapToLong(firsts -> Collections.max(firsts.getValue().values()))
                .min();
    }
}
