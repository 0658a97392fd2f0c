package dev.retcon.read.rejected;

import dev.retcon.config.Job;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.RejectedRecord;
import dev.retcon.kafka.inputs.RejectedRecord.Culprit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/**
 * How many input records have a rejection that is still open. Each counts once, under its first reason.
 *
 * @param whole false if the topic has older rejections, which were not looked at
 */
public record OpenRejections(Map<String, Long> byReason, boolean whole) {
    /** A health check must not take longer as the topic grows, so only its newest offsets are read. */
    public static final int NEWEST = 10_000;

    public static OpenRejections count(Job job, OrderHistory orders, Commits commits) {
        Map<TopicPartition, Long> starts = TopicReader.starts(job.kafka(), job.rejectedTopic());
        Map<TopicPartition, Long> ends = TopicReader.stableEnds(job.kafka(), job.rejectedTopic());
        Map<TopicPartition, Long> from = new HashMap<>(starts);
        from.replaceAll((partition, start) -> Math.max(start, ends.getOrDefault(partition, 0L) - NEWEST));
        Map<String, Long> byReason = new TreeMap<>();
        if (!from.equals(ends)) {
            Closures closures = new Closures(job, orders, commits);
            Set<Culprit> counted = new HashSet<>();
            TopicReader.scan(job.kafka(), from, ends, record -> {
                RejectedRecord rejection = new RejectedRecord(TopicReader.inputOf(record));
                Culprit culprit = rejection.culprit();
                if (!rejection.reason().isEmpty()
                        && closures.of(rejection) == null
                        && (culprit.offset() < 0 || counted.add(culprit))) {
                    byReason.merge(rejection.reason(), 1L, Long::sum);
                }
                return true;
            });
        }
        return new OpenRejections(byReason, from.equals(starts));
    }
}
