package dev.retcon.job.progress;

import java.util.Map;
import java.util.TreeMap;

/**
 * The changes that wait for their time under {@code future: wait}.
 *
 * @param tables only the tables that have such changes
 */
public record WaitingChanges(long run, int subtasks, Map<String, Count> tables) implements SubtaskReport {
    /**
     * The waiting changes of one table.
     *
     * @param next when the first is due, in epoch milliseconds
     */
    public record Count(long changes, long next) {}

    WaitingChanges and(WaitingChanges other) {
        Map<String, Count> all = new TreeMap<>(tables);
        other.tables.forEach((table, count) -> all.merge(
                table, count, (one, more) -> new Count(one.changes + more.changes, Math.min(one.next, more.next))));
        return new WaitingChanges(run, subtasks, all);
    }

    boolean anyDue(long time) {
        return tables.values().stream().anyMatch(count -> count.next <= time);
    }
}
