package dev.retcon.chaos;

import dev.retcon.job.progress.OrderProgress;
import dev.retcon.state.Documents;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** What the job's committed checkpoints have said of its sweeps, and when. The commits topic itself keeps only the latest. */
final class Sweeps {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final String topic;
    private final Supplier<Map<String, String>> client;
    private final List<Report> reports = new ArrayList<>();
    private final Map<TopicPartition, Long> nextOffsets = new HashMap<>();

    /** @param at when the subtask took the checkpoint, in epoch milliseconds */
    private record Report(String subtask, long at, OrderProgress progress) {}

    Sweeps(String commitsTopic, Supplier<Map<String, String>> client) {
        topic = commitsTopic;
        this.client = client;
    }

    /** Reads all that is committed. */
    void catchUp() {
        try (KafkaConsumer<String, byte[]> consumer = consumer()) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            read(
                    consumer,
                    () -> ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue()),
                    PATIENCE);
        }
    }

    /** Returns as soon as a checkpoint from after this time shows a sweep, or else after the limit. */
    void awaitOneAfter(long time, Duration limit) {
        try (KafkaConsumer<String, byte[]> consumer = consumer()) {
            read(
                    consumer,
                    () -> reports.stream()
                            .anyMatch(report ->
                                    report.at() > time && report.progress().sweeping()),
                    limit);
        }
    }

    /** Whether a subtask was sweeping at the last of its checkpoints before this time that came to be committed. */
    boolean wasUnderWayAt(long time) {
        Map<String, OrderProgress> last = new HashMap<>();
        reports.stream()
                .filter(report -> report.at() < time)
                .forEach(report -> last.put(report.subtask(), report.progress()));
        // A run with fewer subtasks leaves the reports of the others standing.
        long run = last.values().stream().mapToLong(OrderProgress::run).max().orElse(0);
        return last.values().stream().anyMatch(progress -> progress.run() == run && progress.sweeping());
    }

    private void read(KafkaConsumer<String, byte[]> consumer, BooleanSupplier done, Duration limit) {
        Instant deadline = Instant.now().plus(limit);
        while (!done.getAsBoolean() && Instant.now().isBefore(deadline)) {
            for (ConsumerRecord<String, byte[]> record : consumer.poll(POLL)) {
                nextOffsets.put(new TopicPartition(topic, record.partition()), record.offset() + 1);
                if (record.key().startsWith("orders/") && record.value() != null) {
                    reports.add(new Report(
                            record.key(), record.timestamp(), Documents.read(record.value(), OrderProgress.class)));
                }
            }
        }
    }

    private KafkaConsumer<String, byte[]> consumer() {
        Map<String, Object> properties = new HashMap<>(client.get());
        properties.putAll(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", (int) POLL.toMillis()));
        KafkaConsumer<String, byte[]> consumer =
                new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer());
        consumer.partitionsFor(topic)
                .forEach(info -> nextOffsets.putIfAbsent(new TopicPartition(topic, info.partition()), 0L));
        consumer.assign(nextOffsets.keySet());
        nextOffsets.forEach(consumer::seek);
        return consumer;
    }
}
