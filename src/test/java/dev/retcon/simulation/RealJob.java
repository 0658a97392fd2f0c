package dev.retcon.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.mend.erase.EraseRequest;
import dev.retcon.output.OutputRecord;
import dev.retcon.reference.Json;
import dev.retcon.reference.Settings;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The real job and the real commands, on the shared broker. The job runs only with {@code run --once}. */
final class RealJob implements Product {
    private final TestJob job;
    private final Set<String> inputs = new HashSet<>();
    private final Map<TopicPartition, Long> nextOffsets = new HashMap<>();
    private Map<String, Settings> tables = Map.of();
    private int parallelism = 1;

    RealJob(Path folder) {
        job = new TestJob(folder, TestJob.CUSTOMERS);
    }

    @Override
    public String name() {
        return job.name();
    }

    @Override
    public void edit(Map<String, Settings> edited) {
        tables = edited;
        job.edit("flink: {parallelism.default: " + parallelism + "}\n" + JobFiles.tables(name(), tables));
        tables.values().forEach(table -> table.topics().forEach(this::create));
    }

    @Override
    public void append(List<InputRecord> records) {
        records.forEach(record -> create(record.topic()));
        try (KafkaProducer<byte[], byte[]> producer =
                Clients.producer(TestBroker.shared().settings())) {
            for (InputRecord record : records) {
                ProducerRecord<byte[], byte[]> sent = new ProducerRecord<>(
                        record.topic(), record.partition(), record.timestamp(), record.key(), record.value());
                record.headers().forEach(sent.headers()::add);
                assertThat(await(producer.send(sent)).offset()).isEqualTo(record.offset());
            }
        }
    }

    @Override
    public void expire(String topic, int partition, long offset) {
        await(TestBroker.shared()
                .admin()
                .deleteRecords(Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(offset)))
                .all());
    }

    @Override
    public void undo(Selection records, @Nullable String table, @Nullable String key) {
        List<String> options = new ArrayList<>(records.options());
        Optional.ofNullable(table).ifPresent(name -> options.add("--table=" + name));
        Optional.ofNullable(key).ifPresent(columns -> options.addAll(keyOptions(columns)));
        write("undo", options);
    }

    @Override
    public void erase(String table, String key, EraseRequest.Kind kind, @Nullable String until) {
        List<String> options = new ArrayList<>(List.of("--table=" + table, "--only"));
        if (kind != EraseRequest.Kind.ALL) {
            options.add(until != null ? "--until=" + until : "--" + kind.name().toLowerCase(Locale.ROOT));
        }
        options.addAll(keyOptions(key));
        write("erase", options);
    }

    @Override
    public long prune(String table, String before, long now) {
        write("prune", List.of("--table=" + table, "--before=" + before));
        return System.currentTimeMillis();
    }

    @Override
    public void repair() {
        write("repair", List.of());
    }

    @Override
    public Optional<List<OutputRecord>> corrections() {
        return Optional.empty();
    }

    @Override
    public void rebuild(String table) {
        write("rebuild", List.of("--table=" + table));
    }

    /** The tests of restarts and the chaos runs stop it in mid-sweep. Here it finishes first. */
    @Override
    public void restore(int newParallelism, int sweptKeys) {
        job.runOnce();
        parallelism = newParallelism;
        edit(tables);
    }

    @Override
    public void setClock(long now) {
        // The job has the real clock, so its inputs must not wait.
    }

    @Override
    public Written settle() {
        job.runOnce();
        List<OutputRecord> records = new ArrayList<>();
        readNew(job.job().rejectedTopic(), records);
        tables.keySet()
                .forEach(table ->
                        JobFiles.OUTPUTS.forEach(output -> readNew(JobFiles.topic(name(), table, output), records)));
        return new Written(records, Map.of());
    }

    @Override
    public Optional<String> storedBytes(String table) {
        return Optional.empty();
    }

    /** A record that has been read no longer has its entity, so its partition stands in for that. */
    private void readNew(String topic, List<OutputRecord> out) {
        for (ConsumerRecord<byte[], byte[]> record : TestBroker.shared().records(topic)) {
            TopicPartition partition = new TopicPartition(topic, record.partition());
            if (record.offset() >= nextOffsets.getOrDefault(partition, 0L)) {
                nextOffsets.put(partition, record.offset() + 1);
                byte[] entity = {(byte) record.partition()};
                out.add(new OutputRecord(
                        topic,
                        entity,
                        record.key(),
                        record.value(),
                        TopicReader.inputOf(record).headers()));
            }
        }
    }

    private void write(String command, List<String> options) {
        Outcome outcome = job.command(
                command, Stream.concat(options.stream(), Stream.of("--write")).toArray(String[]::new));
        if (outcome.exitCode() != 0) {
            throw new Refusal(outcome.refused());
        }
    }

    private void create(String topic) {
        if (inputs.add(topic)) {
            TestBroker.shared().createTopic(topic, MemoryTopics.PARTITIONS.size(), Map.of());
        }
    }

    private static List<String> keyOptions(String columns) {
        return Json.parse(columns)
                .valueStream()
                .map(value -> "--key=" + value.asText())
                .toList();
    }

    private static <T> T await(Future<T> answer) {
        return assertThat(answer).succeedsWithin(Duration.ofMinutes(1)).actual();
    }
}
