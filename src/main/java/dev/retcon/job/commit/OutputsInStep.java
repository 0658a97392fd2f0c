package dev.retcon.job.commit;

import dev.retcon.config.Table;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.List;
import java.util.Optional;

/** The output topics that a table was last written to. A topic that is not listed was out of the job file at that time,
 * and so has missed some corrections. */
public record OutputsInStep(List<String> topics) {
    /** Empty for a table that only release 0.1.0 has written. */
    public static Optional<OutputsInStep> in(Commits commits, Table table) {
        return commits.one(CommitRecords.inStepKey(table.name()), OutputsInStep.class);
    }
}
