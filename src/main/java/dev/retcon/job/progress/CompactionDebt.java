package dev.retcon.job.progress;

import dev.retcon.config.Job;
import dev.retcon.engine.orders.Erase;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import java.util.Optional;

/** Whether the files of one subtask's state may still hold values that an order has removed. */
public record CompactionDebt(long run, boolean owed) {

    /** A subtask that has never owed a compaction in a run has no document of that run. */
    public static boolean isOwedBy(long run, Commits commits) {
        return commits.all(CommitRecords.DEBT, CompactionDebt.class).containsValue(new CompactionDebt(run, true));
    }

    /** Whether the last run has left such values in the state. A run of an earlier release has never compacted. */
    public static boolean isLeft(Job job, Commits commits) {
        Optional<OrderProgress> last = new JobProgress(commits).orderProgress();
        return last.filter(progress -> isOwedBy(progress.run(), commits)).isPresent()
                || (commits.all(CommitRecords.COMPACTED, Milestone.class).isEmpty()
                        && !OrderLog.read(job).all(Erase.class).isEmpty());
    }
}
