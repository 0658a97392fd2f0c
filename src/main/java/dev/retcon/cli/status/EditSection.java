package dev.retcon.cli.status;

import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.job.commit.RepairNote;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.Commits;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The tables in which the job has begun to apply an edit, and has not reached every key. */
final class EditSection {
    private EditSection() {}

    static StatusSection of(Commits commits) {
        Optional<OrderProgress> progress = new JobProgress(commits).orderProgress();
        Set<String> tables = new TreeSet<>(progress.map(OrderProgress::editing).orElse(Set.of()));
        // A repair finishes an edit, and the job reports that only once it runs again.
        RepairNote.in(commits)
                .filter(RepairNote::finished)
                .map(RepairNote::compared)
                .ifPresent(tables::removeAll);
        long swept = progress.map(OrderProgress::swept).orElse(0L);
        return StatusSection.of(
                        "edits",
                        "Edits",
                        tables,
                        table -> new Entry(
                                table + ": being applied, after " + Words.count(swept, "key"),
                                Map.of("table", table, "keys_swept", swept)))
                .unlessEmpty();
    }
}
