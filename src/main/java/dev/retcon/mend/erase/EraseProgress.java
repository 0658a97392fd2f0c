package dev.retcon.mend.erase;

import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.input.InputTopics;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.settings.Mappings;
import dev.retcon.job.settings.Mappings.Mapping;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Tells whether the job has found out how far erases reach. In a table of numbers, that is up to the key's newest change
 * among those that had arrived. So the job must have carried the orders out, and must have read all those changes.
 *
 * @param mappings by table
 */
record EraseProgress(JobProgress progress, Map<String, Mappings> mappings, InputTopics topics) {
    /** @param erases entries of {@link Erase} orders for the table, at least one */
    boolean hasSettled(String table, List<OrderHistory.Entry> erases) {
        long arrivedBy = erases.stream()
                .mapToLong(entry -> ((Erase) entry.order()).erasure().arrivedBy())
                .max()
                .orElseThrow();
        boolean areDone = progress.orderProgress()
                .filter(job -> erases.stream().allMatch(entry -> job.hasDone(entry.order(), entry.offset())))
                .isPresent();
        return areDone && lastWays(table).stream().allMatch(way -> hasRead(way, arrivedBy));
    }

    /** An input that was taken from a table will never read on. A table that has left the job file can be put back. */
    private List<Mapping> lastWays(String table) {
        List<Mapping> all = mappings.getOrDefault(table, Mappings.NONE).all();
        List<Mapping> present = all.stream().filter(Mapping::present).toList();
        return present.isEmpty() ? all : present;
    }

    /** Producers stamp the records, so one that counts as arrived may lie behind any number of later ones. */
    private boolean hasRead(Mapping way, long arrivedBy) {
        String topic = way.input().topic();
        AtomicBoolean allLater = new AtomicBoolean(true);
        topics.scan(topic, progress.offsets(way.table().name(), way.input().id()), topics.ends(topic), record -> {
            allLater.compareAndSet(true, record.timestamp() > arrivedBy);
            return allLater.get();
        });
        return allLater.get();
    }
}
