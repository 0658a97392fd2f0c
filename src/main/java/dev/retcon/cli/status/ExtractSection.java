package dev.retcon.cli.status;

import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.config.Job;
import dev.retcon.engine.orders.Extract;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.commits.Commits;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The extracts that delete nothing yet: those that {@code load} has left open, and those that the job has begun to read. */
final class ExtractSection {
    private record Open(String topic, String taken) {}

    private ExtractSection() {}

    static StatusSection of(Job job, OrderHistory orders, Commits commits) {
        Set<Open> open = new LinkedHashSet<>();
        Extract.of(orders.standingReceipts(job.rules())).stream()
                .filter(extract -> !extract.isClosed() && extract.hasRecords())
                .forEach(extract -> open.add(new Open(extract.topic(), extract.taken())));
        UndoIndex undos = UndoIndex.of(orders.undos(), Map.of());
        new JobProgress(commits)
                .openExtracts().stream()
                        .filter(extract -> !undos.coversWhole(extract.table(), extract.row()))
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
