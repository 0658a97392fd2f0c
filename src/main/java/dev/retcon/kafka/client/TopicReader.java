package dev.retcon.kafka.client;

import dev.retcon.config.KafkaSettings;
import dev.retcon.engine.model.InputRecord;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Reads the committed records of a topic up to the end that it had when the read began. A topic that does not exist
 * has no records.
 *
 * <p>The end is reached when the consumer's position says so. The last record's offset cannot tell, since a topic
 * ends in transaction markers and aborted records that no consumer sees.
 */
public final class TopicReader {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private TopicReader() {}

    /**
     * Reads all that is committed, after waiting for the transactions that are open to end one way or the other.
     *
     * @throws Stalled if one stays open
     */
    public static void read(KafkaSettings settings, String topic, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        readTo(settings, offsets(settings, topic, null, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED), out);
    }

    /** Reads up to the first open transaction, so it waits neither for a running job nor for a killed one. */
    public static void readStable(KafkaSettings settings, String topic, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        readTo(settings, stableEnds(settings, topic), out);
    }

    /** The same for the one partition that holds an entity. Its neighbours' records come too. */
    public static void readStable(
            KafkaSettings settings, String topic, byte[] entity, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        readTo(settings, offsets(settings, topic, entity, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED), out);
    }

    /** The offset in each partition up to which a {@code read_committed} consumer can read now. */
    public static Map<TopicPartition, Long> stableEnds(KafkaSettings settings, String topic) {
        return offsets(settings, topic, null, OffsetSpec.latest(), IsolationLevel.READ_COMMITTED);
    }

    /** The ends of several topics, as a consumer of this isolation level sees them. */
    public static Map<TopicPartition, Long> ends(
            KafkaSettings settings, List<String> topics, IsolationLevel isolation) {
        try (Admin admin = Clients.admin(settings)) {
            List<TopicPartition> partitions = topics.stream()
                    .flatMap(topic -> Offsets.partitions(admin, topic).stream())
                    .toList();
            return Offsets.list(admin, partitions, OffsetSpec.latest(), isolation);
        }
    }

    /** The first offset of each partition that has not expired. */
    public static Map<TopicPartition, Long> starts(KafkaSettings settings, String topic) {
        return offsets(settings, topic, null, OffsetSpec.earliest(), IsolationLevel.READ_UNCOMMITTED);
    }

    /** The first offset with this timestamp or a later one, in the partitions that have such a record. */
    public static Map<TopicPartition, Long> firstSince(KafkaSettings settings, String topic, long timestamp) {
        Map<TopicPartition, Long> offsets =
                offsets(settings, topic, null, OffsetSpec.forTimestamp(timestamp), IsolationLevel.READ_COMMITTED);
        offsets.values().removeIf(offset -> offset < 0);
        return offsets;
    }

    /** Whether any partition of {@code ends} has a record before its end and from its offset, or its start, on. */
    public static boolean hasRecords(
            KafkaSettings settings, Map<TopicPartition, Long> from, Map<TopicPartition, Long> ends) {
        return !scan(settings, from, ends, record -> false);
    }

    /** How many such records there are in all, counting no further than a limit. */
    public static long count(
            KafkaSettings settings, Map<TopicPartition, Long> from, Map<TopicPartition, Long> ends, long limit) {
        long[] count = {0};
        scan(settings, from, ends, record -> ++count[0] < limit);
        return count[0];
    }

    /** The earliest Kafka timestamp among the first such record of each partition. */
    public static OptionalLong oldest(
            KafkaSettings settings, Map<TopicPartition, Long> from, Map<TopicPartition, Long> ends) {
        LongStream.Builder firsts = LongStream.builder();
        try (KafkaConsumer<byte[], byte[]> consumer = Clients.briefConsumer(settings)) {
            ends.forEach((partition, end) -> scan(consumer, from, Map.of(partition, end), record -> {
                firsts.add(record.timestamp());
                return false;
            }));
        }
        return firsts.build().filter(timestamp -> timestamp >= 0).min();
    }

    /** A record as decoders take it. */
    public static InputRecord inputOf(ConsumerRecord<byte[], byte[]> record) {
        return new InputRecord(
                record.topic(),
                record.partition(),
                record.offset(),
                record.timestamp(),
                record.key(),
                record.value(),
                lastValues(record.headers().toArray()));
    }

    /** The last value of each header that has one. */
    public static Map<String, byte[]> lastValues(Header[] given) {
        Map<String, byte[]> headers = given.length == 0 ? Map.of() : new HashMap<>();
        for (Header header : given) {
            if (header.value() != null) {
                headers.put(header.key(), header.value());
            }
        }
        return headers;
    }

    private static void readTo(
            KafkaSettings settings, Map<TopicPartition, Long> ends, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        scan(settings, Map.of(), ends, record -> {
            out.accept(record);
            return true;
        });
    }

    /** Offers records for as long as the visitor wants more, and tells whether it took them all. */
    public static boolean scan(
            KafkaSettings settings,
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> ends,
            Predicate<ConsumerRecord<byte[], byte[]>> visitor) {
        if (ends.entrySet().stream().allMatch(end -> from.getOrDefault(end.getKey(), 0L) >= end.getValue())) {
            return true;
        }
        try (KafkaConsumer<byte[], byte[]> consumer = Clients.briefConsumer(settings)) {
            return scan(consumer, from, ends, visitor);
        }
    }

    /** The same with a consumer that is already there. */
    public static boolean scan(
            KafkaConsumer<byte[], byte[]> consumer,
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> ends,
            Predicate<ConsumerRecord<byte[], byte[]>> visitor) {
        Map<TopicPartition, Long> unread = new HashMap<>(ends);
        unread.entrySet().removeIf(end -> from.getOrDefault(end.getKey(), 0L) >= end.getValue());
        consumer.assign(List.copyOf(unread.keySet()));
        consumer.resume(unread.keySet());
        // An offset that has expired is reset to the partition's start.
        unread.keySet().forEach(partition -> consumer.seek(partition, from.getOrDefault(partition, 0L)));
        long remaining = Long.MAX_VALUE;
        long lastProgress = System.nanoTime();
        while (!unread.isEmpty()) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
                long end = unread.getOrDefault(new TopicPartition(record.topic(), record.partition()), 0L);
                if (record.offset() < end && !visitor.test(record)) {
                    return false;
                }
            }
            long before = remaining;
            remaining = dropFinished(consumer, unread);
            if (remaining != before) {
                lastProgress = System.nanoTime();
            } else if (System.nanoTime() - lastProgress > PATIENCE.toNanos()) {
                throw new Stalled(unread.keySet());
            }
        }
        return true;
    }

    /** Stops reading the partitions that are at their end, and returns how many offsets the others have to go. */
    private static long dropFinished(KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> unread) {
        long remaining = 0;
        for (Map.Entry<TopicPartition, Long> end : Map.copyOf(unread).entrySet()) {
            long offsets = end.getValue() - consumer.position(end.getKey());
            if (offsets > 0) {
                remaining += offsets;
            } else {
                consumer.pause(List.of(end.getKey()));
                unread.remove(end.getKey());
            }
        }
        return remaining;
    }

    private static Map<TopicPartition, Long> offsets(
            KafkaSettings settings, String topic, byte @Nullable [] entity, OffsetSpec spec, IsolationLevel isolation) {
        try (Admin admin = Clients.admin(settings)) {
            List<TopicPartition> partitions = Offsets.partitions(admin, topic);
            if (entity != null && !partitions.isEmpty()) {
                partitions = List.of(partitions.get(Partitions.of(entity, partitions.size())));
            }
            return Offsets.list(admin, partitions, spec, isolation);
        }
    }

    /** A read got no further. Trying again later can succeed. */
    public static final class Stalled extends RetriableException {
        private static final long serialVersionUID = 1L;

        private Stalled(Collection<TopicPartition> partitions) {
            super("Could not read " + partitions + " to the end within " + PATIENCE.toSeconds()
                    + " s: a transaction is still open there, or the broker has stopped answering. A job that was"
                    + " killed leaves its transaction open until it is started again or transaction.timeout.ms"
                    + " has passed.");
        }
    }
}
