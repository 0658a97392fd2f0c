package dev.retcon.kafka.client;

import dev.retcon.config.KafkaSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/** Follows topics with one pair of clients, for a reader that keeps its own offsets. */
public final class TopicTap implements AutoCloseable {
    private final Admin admin;
    private final KafkaConsumer<byte[], byte[]> consumer;

    /**
     * A place in a topic.
     *
     * @param topicId tells the topic from another of the same name
     * @param offsets the next one, by partition
     */
    public record Cursor(String topicId, List<Long> offsets) {
        /** Whether both are in one log, and this is nowhere past the other. */
        public boolean leadsTo(Cursor other) {
            return topicId.equals(other.topicId)
                    && offsets.size() == other.offsets.size()
                    && IntStream.range(0, offsets.size()).allMatch(i -> offsets.get(i) <= other.offsets.get(i));
        }

        Map<TopicPartition, Long> in(String topic) {
            return IntStream.range(0, offsets.size())
                    .boxed()
                    .collect(Collectors.toMap(partition -> new TopicPartition(topic, partition), offsets::get));
        }
    }

    public TopicTap(KafkaSettings settings) {
        consumer = Clients.consumer(settings);
        admin = Clients.admin(settings);
    }

    /** The first records that have not expired. Empty if there is no such topic. */
    public Optional<Cursor> start(String topic) {
        return cursor(topic, OffsetSpec.earliest());
    }

    /** How far a {@code read_committed} consumer can read now. */
    public Optional<Cursor> end(String topic) {
        return cursor(topic, OffsetSpec.latest());
    }

    /** For how long after it was written a tombstone is sure to be there. */
    public Duration tombstoneLife(String topic) {
        return tombstoneLife(Topics.settings(admin, topic));
    }

    /** Redpanda reports -1 for a topic whose tombstones are never removed. */
    static Duration tombstoneLife(Map<String, String> settings) {
        long millis = Long.parseLong(settings.getOrDefault(TopicConfig.DELETE_RETENTION_MS_CONFIG, "0"));
        return millis < 0 ? ChronoUnit.FOREVER.getDuration() : Duration.ofMillis(millis);
    }

    /** Whether any record before a place has a later timestamp than this. */
    public boolean hasNewer(String topic, long timestamp, Cursor before) {
        Map<TopicPartition, Long> from = new HashMap<>(before.in(topic));
        cursor(topic, OffsetSpec.forTimestamp(timestamp + 1))
                .ifPresent(firsts -> firsts.in(topic).forEach((partition, first) -> {
                    if (first >= 0) {
                        from.put(partition, first);
                    }
                }));
        // What the broker has found may be a transaction's marker, or aborted.
        return !TopicReader.scan(consumer, from, before.in(topic), record -> record.timestamp() <= timestamp);
    }

    public void read(String topic, Cursor from, Cursor to, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        TopicReader.scan(consumer, from.in(topic), to.in(topic), record -> {
            out.accept(record);
            return true;
        });
    }

    @Override
    public void close() {
        try (admin) {
            consumer.close();
        }
    }

    Admin admin() {
        return admin;
    }

    private Optional<Cursor> cursor(String topic, OffsetSpec spec) {
        return Offsets.describe(admin, topic)
                .map(description -> new Cursor(description.topicId().toString(), offsets(description, spec)));
    }

    private List<Long> offsets(TopicDescription topic, OffsetSpec spec) {
        List<TopicPartition> partitions =
                Offsets.partitions(topic.name(), topic.partitions().size());
        Map<TopicPartition, Long> offsets = Offsets.list(admin, partitions, spec, IsolationLevel.READ_COMMITTED);
        return partitions.stream().map(offsets::get).toList();
    }
}
