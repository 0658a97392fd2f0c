package dev.retcon.cli.status;

import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.config.Job;
import dev.retcon.engine.orders.Extract;
import dev.retcon.engine.orders.Undo;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The extracts that delete nothing yet: those that {@code load} has left open, and those that the job has begun to read. */
final class ExtractSection {
    private record Open(String topic, String taken) {}

    private ExtractSection() {}

    static StatusSection of(Job job, Commits commits) {
        Set<Open> open = new LinkedHashSet<>();
        Extract.of(OrderLog.receipts(job, false)).stream()
                .filter(extract -> !extract.isClosed() && extract.hasRecords())
                .forEach(extract -> open.add(new Open(extract.topic(), extract.taken())));
        List<Undo> undos = OrderLog.undos(job);
        new JobProgress(commits)
                .openExtracts().stream()
                        .filter(extract ->
                                undos.stream().noneMatch(undo -> undo.coversWhole(extract.table(), extract.row())))
                        .forEach(extract -> open.add(new Open(extract.row().topic(), extract.taken())));
        return StatusSection.of(
                        "open_extracts",
                        "Open extracts, which delete nothing yet",
                        open,
                        extract -> new Entry(
                                extract.topic + ": taken " + extract.taken,
                                Map.of("topic", extract.topic, "taken", extract.taken)))
                .unlessEmpty();
    }
}
