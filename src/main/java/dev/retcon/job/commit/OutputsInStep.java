package dev.retcon.job.commit;

import dev.retcon.config.Table;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.util.List;
import java.util.Optional;

/** The outputs of a table that got all that was last written to it. Any other has missed something. */
public record OutputsInStep(List<String> topics) {
    /** Empty for a table that only release 0.1.0 has written. */
    public static Optional<OutputsInStep> in(Commits commits, Table table) {
        return commits.one(CommitRecords.inStepKey(table.name()), OutputsInStep.class);
    }
}
