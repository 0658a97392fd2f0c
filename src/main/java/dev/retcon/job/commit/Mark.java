package dev.retcon.job.commit;

import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.Map;

/**
 * The proof of one transaction. It goes both into the transaction and into the checkpoint that commits it, so state and
 * outputs agree exactly when both have the same marks.
 */
public record Mark(long checkpoint, String token) {
    /** The newest checkpoint among some marks; 0 if there are none. */
    public static long lastCheckpoint(Map<String, Mark> marks) {
        return marks.values().stream().mapToLong(Mark::checkpoint).max().orElse(0);
    }

    /** The marks that have been committed, by their keys in the commits topic. */
    public static Map<String, Mark> allIn(Commits commits) {
        return commits.all(CommitRecords.MARK, Mark.class);
    }
}
