package dev.retcon.cli.status;

import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.config.Job;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.read.rejected.OpenRejections;
import java.util.Map;

/** The records that are rejected and still open, by reason. */
final class RejectionSection {
    private RejectionSection() {}

    static StatusSection of(Job job, OrderHistory orders, Commits commits) {
        OpenRejections open = OpenRejections.count(job, orders, commits);
        return StatusSection.of(
                "rejections",
                "Rejections in " + job.rejectedTopic()
                        + (open.whole()
                                ? ""
                                : ", among the newest " + Words.number(OpenRejections.NEWEST) + " of each partition"),
                open.byReason().entrySet(),
                reason -> new Entry(
                        reason.getKey() + ": " + (open.whole() ? "" : "at least ") + Words.number(reason.getValue()),
                        Map.of("reason", reason.getKey(), "records", reason.getValue())));
    }
}
