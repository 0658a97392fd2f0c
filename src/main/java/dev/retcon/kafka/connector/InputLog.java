package dev.retcon.kafka.connector;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.client.TopicReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Compares a reader's offsets with what the input partitions hold now, to find input that expired or was truncated. */
final class InputLog implements AutoCloseable {
    /**
     * The timeout of the requests that are made during a checkpoint. It is short because the checkpoint waits for them.
     */
    private static final Duration LOOK = Duration.ofMillis(500);

    private static final Duration POLL = Duration.ofMillis(10);

    private final Job job;
    private final KafkaConsumer<byte[], byte[]> consumer;

    InputLog(Job job) {
        this.job = job;
        consumer = Clients.consumer(job.kafka());
    }

    /**
     * The splits to go on from. A negative offset means that a partition has never been read. A log that was truncated
     * is read again from its start, since nothing tells where the cut was.
     *
     * @param losses is told of each partition where input may go unread
     */
    List<KafkaPartitionSplit> resumeAt(List<KafkaPartitionSplit> saved, Consumer<String> losses) {
        List<TopicPartition> partitions =
                saved.stream().map(KafkaPartitionSplit::getTopicPartition).toList();
        Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        List<KafkaPartitionSplit> resumed = new ArrayList<>();
        for (KafkaPartitionSplit split : saved) {
            TopicPartition partition = split.getTopicPartition();
            long start = Objects.requireNonNull(starts.get(partition));
            Optional<String> loss = loss(split, start, Objects.requireNonNull(ends.get(partition)));
            loss.ifPresent(losses);
            resumed.add(
                    loss.isEmpty() && split.getStartingOffset() >= 0
                            ? split
                            : new KafkaPartitionSplit(partition, start));
        }
        return resumed;
    }

    /**
     * Whether the log was truncated and written anew. It was if the offsets from the split's last record up to its
     * saved offset now hold anything but that one record.
     */
    boolean wasCut(KafkaPartitionSplit split) {
        Fingerprint last = ReadSplit.lastOf(split);
        if (last == null) {
            return false;
        }
        TopicPartition partition = split.getTopicPartition();
        List<Fingerprint> found = new ArrayList<>();
        TopicReader.scan(
                consumer, Map.of(partition, last.offset()), Map.of(partition, split.getStartingOffset()), record -> {
                    // A purge has changed the record's bytes, and left it where it was.
                    boolean purged = record.offset() == last.offset()
                            && TopicReader.inputOf(record).isPurged();
                    found.add(
                            purged
                                    ? last
                                    : Fingerprint.of(
                                            record.offset(), record.timestamp(), record.key(), record.value()));
                    return found.size() < 2;
                });
        if (!found.isEmpty()) {
            return !found.equals(List.of(last));
        }
        // The record is gone. Unless retention or compaction removed it, a marker or an aborted record has its offset.
        return consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L) <= last.offset()
                && !TopicHistory.mayBeCompacted(job.kafka(), partition.topic());
    }

    boolean has(TopicPartition partition) {
        return partition.partition() < consumer.partitionsFor(partition.topic()).size();
    }

    /** The end offsets of these partitions, or none if the broker does not answer in time. */
    Map<TopicPartition, Long> ends(Set<TopicPartition> partitions) {
        try {
            return consumer.endOffsets(partitions, LOOK);
        } catch (TimeoutException brokerIsAway) {
            return Map.of();
        }
    }

    /** Whether there is no record from the offset up to the end, and none can have expired there. False in doubt. */
    boolean hasOnlyMarkers(TopicPartition partition, long offset, long end) {
        try {
            return hasNoRecord(partition, offset, end)
                    && consumer.beginningOffsets(List.of(partition), LOOK).getOrDefault(partition, end) <= offset;
        } catch (TimeoutException brokerIsAway) {
            return false;
        }
    }

    @Override
    public void close() {
        consumer.close();
    }

    private Optional<String> loss(KafkaPartitionSplit split, long start, long end) {
        String name = name(split.getTopicPartition());
        long offset = split.getStartingOffset();
        if (offset >= 0 && offset < start) {
            return Optional.of("offsets " + offset + " to " + (start - 1) + " of " + name
                    + " expired or were deleted before they were read");
        }
        if (offset > end || wasCut(split)) {
            return Optional.of(name + " was read up to offset " + offset + " but now "
                    + (offset > end ? "ends at " + end : "holds other records there")
                    + ", so the topic was cut short or made anew, and must be read again from its start");
        }
        return Optional.empty();
    }

    private boolean hasNoRecord(TopicPartition partition, long offset, long end) {
        consumer.assign(List.of(partition));
        consumer.resume(List.of(partition));
        consumer.seek(partition, offset);
        long deadline = System.nanoTime() + LOOK.toNanos();
        while (consumer.position(partition, LOOK) < end) {
            if (!consumer.poll(POLL).isEmpty() || System.nanoTime() - deadline > 0) {
                return false;
            }
        }
        return true;
    }

    private static String name(TopicPartition partition) {
        return "partition " + partition.partition() + " of " + partition.topic();
    }
}
