package dev.retcon.job.progress;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Key;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.output.OutputRecord;

/**
 * A key that a command has erased, and that later changes have brought back.
 *
 * @param key as {@link Key#json}
 */
public record ReturnedKey(String table, String key) {
    /** The record for the commits topic that lists the key, or takes it off the list. */
    public static OutputRecord report(Job job, String table, Key key, boolean returned) {
        return CommitRecords.of(
                job,
                CommitRecords.RETURNED + table + "/" + key.json(),
                returned ? new ReturnedKey(table, key.json()) : null);
    }
}
