package dev.retcon.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** A {@code read_committed} consumer of a table's default outputs, which checks each record as it comes. */
public final class Watch implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    private KafkaConsumer<byte[], byte[]> consumer;
    private final Map<String, OutputChecker> checkers = new HashMap<>();
    private final String currentTopic;
    private final String rejectedTopic;
    private final List<String> rejected = new ArrayList<>();
    private final Map<TopicPartition, Long> nextOffsets = new HashMap<>();
    private final Runnable healthCheck;

    public Watch(String broker, String job, String table, Settings settings, Runnable healthCheck) {
        this(Map.of("bootstrap.servers", broker), job, table, settings, healthCheck);
    }

    /** While it waits it calls {@code healthCheck}, which throws if the wait has become pointless. */
    public Watch(Map<String, String> client, String job, String table, Settings settings, Runnable healthCheck) {
        this.healthCheck = healthCheck;
        String prefix = job + "." + table;
        currentTopic = prefix + ".current";
        rejectedTopic = job + ".rejected";
        checkers.put(prefix + ".history", OutputChecker.of(settings, "history", "upsert"));
        checkers.put(prefix + ".changes", OutputChecker.of(settings, "history", "retract"));
        checkers.put(currentTopic, OutputChecker.of(settings, "current", "upsert"));
        consumer = consumer(client);
    }

    /** Reads on from where it is, at the broker's new address. */
    public void moveTo(Map<String, String> client) {
        KafkaConsumer<byte[], byte[]> moved = consumer(client);
        moved.assign(consumer.assignment());
        nextOffsets.forEach(moved::seek);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        consumer = moved;
    }

    /** The number of rows, retractions and tombstones that were checked. */
    public long records() {
        return checkers.values().stream().mapToLong(OutputChecker::records).sum();
    }

    public void readFor(Duration time) {
        Instant end = Instant.now().plus(time);
        while (Instant.now().isBefore(end)) {
            poll();
        }
    }

    /** Reads until a current row holds the text. */
    public void awaitCurrent(String text, Duration limit) {
        OutputChecker current = checkers.get(currentTopic);
        if (!readUntil(() -> current.rows().stream().anyMatch(row -> row.contains(text)), limit)) {
            throw new AssertionError("No current row held " + text + " within " + limit.toSeconds() + " s");
        }
    }

    /** Reads until every output replays to the model's table, and each bad record has been rejected once. */
    public void awaitTables(Feed feed, Duration limit) {
        Map<String, List<String>> expected = new HashMap<>();
        Model model = feed.model();
        List<String> history = model.comparable(model.history());
        checkers.keySet().forEach(topic -> expected.put(topic, history));
        expected.put(currentTopic, model.comparable(model.current()));
        expected.put(rejectedTopic, feed.badRecords());
        if (!readUntil(() -> atEnd() && differences(expected, model).isEmpty(), limit)) {
            throw new AssertionError("The outputs are not the model's:\n" + differences(expected, model));
        }
        checkers.values().forEach(OutputChecker::checkComplete);
    }

    @Override
    public void close() {
        consumer.close();
    }

    private boolean readUntil(BooleanSupplier done, Duration limit) {
        Instant deadline = Instant.now().plus(limit);
        while (Instant.now().isBefore(deadline)) {
            healthCheck.run();
            if (poll() == 0 && done.getAsBoolean()) {
                return true;
            }
        }
        return false;
    }

    private boolean atEnd() {
        return !consumer.assignment().isEmpty()
                && consumer.endOffsets(consumer.assignment()).entrySet().stream()
                        .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    private int poll() {
        if (consumer.assignment().isEmpty() && !assign()) {
            LockSupport.parkNanos(POLL.toNanos());
            return 0;
        }
        int count = 0;
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
            if (record.topic().equals(rejectedTopic)) {
                rejected.add(place(record) + " " + new String(record.value(), UTF_8));
            } else {
                checkers.get(record.topic()).accept(record.partition(), record.key(), record.value());
            }
            nextOffsets.put(new TopicPartition(record.topic(), record.partition()), record.offset() + 1);
            count++;
        }
        return count;
    }

    /** The job creates its topics when it first starts. */
    private boolean assign() {
        List<TopicPartition> partitions = new ArrayList<>();
        for (String topic : Stream.concat(checkers.keySet().stream(), Stream.of(rejectedTopic))
                .toList()) {
            int before = partitions.size();
            consumer.partitionsFor(topic).forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
            if (partitions.size() == before) {
                return false;
            }
        }
        consumer.assign(partitions);
        return true;
    }

    private static KafkaConsumer<byte[], byte[]> consumer(Map<String, String> client) {
        Map<String, Object> properties = new HashMap<>(client);
        properties.putAll(Map.of(
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "allow.auto.create.topics",
                false,
                "max.poll.records",
                100_000,
                "fetch.max.wait.ms",
                100));
        return new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private static String place(ConsumerRecord<byte[], byte[]> rejection) {
        return Stream.of("retcon.topic", "retcon.partition", "retcon.offset")
                .map(header -> new String(rejection.headers().lastHeader(header).value(), UTF_8))
                .collect(Collectors.joining("/"));
    }

    private String differences(Map<String, List<String>> expected, Model model) {
        StringBuilder report = new StringBuilder();
        expected.forEach((topic, wanted) -> {
            List<String> found = topic.equals(rejectedTopic)
                    ? rejected.stream().sorted().toList()
                    : model.comparable(checkers.get(topic).rows());
            if (!found.equals(wanted)) {
                report.append("%s has %d rows, not %d%n  missing: %s%n  extra: %s%n"
                        .formatted(topic, found.size(), wanted.size(), some(wanted, found), some(found, wanted)));
            }
        });
        return report.toString();
    }

    private static List<String> some(List<String> rows, List<String> notIn) {
        Set<String> others = new HashSet<>(notIn);
        return rows.stream().filter(row -> !others.contains(row)).limit(3).toList();
    }
}
