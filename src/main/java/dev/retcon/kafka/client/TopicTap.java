package dev.retcon.kafka.client;

import dev.retcon.config.KafkaSettings;
import dev.retcon.engine.timeline.report.Cause;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/** Follows topics with one pair of clients, for a reader that keeps its own offsets. */
public final class TopicTap implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(100);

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

    /** The Kafka timestamp of a partition's first record between two places; empty if it has none there. */
    OptionalLong firstTimestamp(String topic, int partition, Cursor from, Cursor to) {
        LongStream.Builder first = LongStream.builder();
        Map<TopicPartition, Long> end =
                Map.of(new TopicPartition(topic, partition), to.offsets().get(partition));
        TopicReader.scan(consumer, from.in(topic), end, record -> {
            first.add(record.timestamp());
            return false;
        });
        return first.build().findFirst();
    }

    /** Waits until {@link #end} is past all that has been written by now. Gives up after a while, and returns false. */
    public boolean awaitOpenTransactions(String topic) {
        Optional<Cursor> written = cursor(topic, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
        Instant deadline = Instant.now().plus(PATIENCE);
        while (written.isPresent() && end(topic).filter(written.get()::leadsTo).isEmpty()) {
            if (Instant.now().isAfter(deadline)) {
                return false;
            }
            try {
                Thread.sleep(POLL.toMillis());
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
        }
        return true;
    }

    public void read(String topic, Cursor from, Cursor to, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        TopicReader.scan(consumer, from.in(topic), to.in(topic), record -> {
            out.accept(record);
            return true;
        });
    }

    /** Whether any record between two places passes a test. */
    public boolean finds(String topic, Cursor from, Cursor to, Predicate<ConsumerRecord<byte[], byte[]>> test) {
        return !TopicReader.scan(consumer, from.in(topic), to.in(topic), test.negate());
    }

    /** Why a record of a retract log was written. Null if it does not say, like those of release 0.2.0. */
    public static @Nullable String causeOf(ConsumerRecord<byte[], byte[]> record) {
        Header cause = record.headers().lastHeader(Cause.HEADER);
        return cause == null || cause.value() == null ? null : new String(cause.value(), StandardCharsets.UTF_8);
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
        return cursor(topic, spec, IsolationLevel.READ_COMMITTED);
    }

    private Optional<Cursor> cursor(String topic, OffsetSpec spec, IsolationLevel isolation) {
        return Offsets.describe(admin, topic)
                .map(description ->
                        new Cursor(description.topicId().toString(), offsets(description, spec, isolation)));
    }

    private List<Long> offsets(TopicDescription topic, OffsetSpec spec, IsolationLevel isolation) {
        List<TopicPartition> partitions =
                Offsets.partitions(topic.name(), topic.partitions().size());
        Map<TopicPartition, Long> offsets = Offsets.list(admin, partitions, spec, isolation);
        return partitions.stream().map(offsets::get).toList();
    }
}
