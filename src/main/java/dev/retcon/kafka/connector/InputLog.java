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

/** Holds a reader's offsets against what the input partitions have now. */
final class InputLog implements AutoCloseable {
    /** A checkpoint waits for a look, so it is short. */
    private static final Duration LOOK = Duration.ofMillis(500);

    private static final Duration POLL = Duration.ofMillis(10);

    private final Job job;
    private final KafkaConsumer<byte[], byte[]> consumer;

    InputLog(Job job) {
        this.job = job;
        consumer = Clients.consumer(job.kafka());
    }

    /**
     * Where to read on from saved splits. A negative offset stands for a partition that has never been read. Nothing tells
     * where a log was cut, so it is read again from its start.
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

    /** Whether the offsets from the split's last record up to its place now hold anything other than that record. */
    boolean wasCut(KafkaPartitionSplit split) {
        Fingerprint last = ReadSplit.lastOf(split);
        if (last == null) {
            return false;
        }
        TopicPartition partition = split.getTopicPartition();
        List<Fingerprint> found = new ArrayList<>();
        TopicReader.scan(
                consumer, Map.of(partition, last.offset()), Map.of(partition, split.getStartingOffset()), record -> {
                    found.add(Fingerprint.of(record.offset(), record.timestamp(), record.key(), record.value()));
                    return found.size() < 2;
                });
        if (!found.isEmpty()) {
            return !found.equals(List.of(last));
        }
        // A marker or an aborted record has taken the offset, unless the broker itself has removed the record.
        return consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L) <= last.offset()
                && !TopicHistory.mayBeCompacted(job.kafka(), partition.topic());
    }

    boolean has(TopicPartition partition) {
        return partition.partition() < consumer.partitionsFor(partition.topic()).size();
    }

    /** Empty if the broker is away. */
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
