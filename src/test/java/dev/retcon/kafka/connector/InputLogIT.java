package dev.retcon.kafka.connector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Each partition holds what a reader could find after it had read the record {@code read} at offset 1. */
@Timeout(60)
class InputLogIT {
    private static final long TIME = System.currentTimeMillis();
    private static final byte[] KEY = {1};

    private final TestBroker broker = TestBroker.shared();
    private TestJob job;

    @BeforeEach
    void writeJob(@TempDir Path folder) {
        job = new TestJob(folder, TestJob.CUSTOMERS);
    }

    @Test
    void aCutShowsWhateverHasTakenTheOffsets() throws Exception {
        broker.createTopic(job.topic("in"), 5, Map.of());
        send(0, "first", "read", "new");
        send(1, "first", "another", "new");
        send(2, "first");
        send(3, "first", "read", "new");
        try (KafkaProducer<byte[], byte[]> producer = broker.transactionalProducer()) {
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(job.topic("in"), 4, KEY, KEY)).get();
            producer.commitTransaction();
        }
        await().until(() ->
                TopicReader.stableEnds(broker.settings(), job.topic("in")).get(partition(4)) == 2);

        assertThat(losses(0, 2)).as("the same record").isEmpty();
        assertThat(losses(1, 2)).as("another record").singleElement().asString().contains("holds other records there");
        assertThat(losses(2, 2)).as("no record").singleElement().asString().contains("ends at 1");
        assertThat(losses(3, 3)).as("a record where a marker was").hasSize(1);
        assertThat(losses(4, 2)).as("a marker where the record was").hasSize(1);

        broker.admin()
                .deleteRecords(Map.of(partition(0), RecordsToDelete.beforeOffset(2)))
                .all()
                .get();
        assertThat(losses(0, 2)).as("a record that has expired").isEmpty();
    }

    @Test
    void compactionIsNoCut() throws Exception {
        broker.createTopic(
                job.topic("in"),
                1,
                Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
        send(0, "first", "read", "new");
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(broker.settings())) {
            producer.send(new ProducerRecord<>(job.topic("in"), 0, TIME + 10, KEY, KEY))
                    .get();
        }
        await().atMost(Duration.ofSeconds(30))
                .until(() -> job.records("in").get(0).offset() > 1);

        assertThat(losses(0, 2)).isEmpty();
    }

    private List<String> losses(int partition, long offset) throws IOException {
        Fingerprint last = Fingerprint.of(1, TIME, KEY, "read".getBytes(UTF_8));
        byte[] saved = SimpleVersionedSerialization.writeVersionAndSerialize(
                new ReadSplit.Serializer(), ReadSplit.of(partition(partition), offset, last));
        return InputSource.losses(job.job(), List.of(saved));
    }

    private TopicPartition partition(int number) {
        return new TopicPartition(job.topic("in"), number);
    }

    private void send(int partition, String... values) throws Exception {
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(broker.settings())) {
            for (String value : values) {
                producer.send(new ProducerRecord<>(job.topic("in"), partition, TIME, KEY, value.getBytes(UTF_8)))
                        .get();
            }
        }
    }
}
