package dev.retcon.sync;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.progress.Milestone;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/**
 * The erases that an audit table may have missed, because their records left the retract log before it was read. The orders
 * topic keeps every erase for good, and the commits topic tells when the job carried it out.
 *
 * @param carriedOut the commits topic's milestones of erases
 * @param transactionTimeout the longest time from the writing of a record to its commit
 */
record MissedErases(OrderHistory orders, Collection<Milestone> carriedOut, Duration transactionTimeout) {

    static MissedErases of(Job job) {
        return new MissedErases(
                OrderLog.read(job),
                Commits.readStable(job)
                        .all(CommitRecords.CARRIED_OUT, Milestone.class)
                        .values(),
                Clients.transactionTimeout(job.kafka()));
    }

    /** The keys of each erase that a read of the log which began at this time may not have seen. */
    Set<Key> keysSince(String table, Instant read) {
        long doubtful = read.minus(transactionTimeout).toEpochMilli();
        Set<Key> keys = new HashSet<>();
        for (OrderHistory.Entry entry : orders.entries()) {
            if (entry.order() instanceof Erase erase
                    && erase.table().equals(table)
                    && !erase.lifts()
                    && carriedOutAt(erase, entry.offset()) >= doubtful) {
                erase.keys().forEach(key -> keys.add(new Key(key)));
            }
        }
        return keys;
    }

    boolean isPruned(String table) {
        return orders.horizons().containsKey(table);
    }

    /**
     * An order can wait for a job that is stopped, so its own time counts only if it merely notes what was done, or if it is of
     * release 0.2.0, which wrote no milestones.
     */
    private long carriedOutAt(Erase erase, long offset) {
        return erase.changesRows() && erase.whole() != null
                ? Milestone.reached(carriedOut, erase, offset).orElse(Long.MAX_VALUE)
                : erase.at();
    }
}
