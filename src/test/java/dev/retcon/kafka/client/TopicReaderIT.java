package dev.retcon.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.KafkaSettings;
import dev.retcon.testkit.TestBroker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class TopicReaderIT {
    private final TestBroker broker = TestBroker.shared();
    private final KafkaSettings kafka = broker.settings();
    private final String topic = TestBroker.freshName("reader");

    @Test
    void endsOnMarkersAndAbortedRecords() {
        broker.createTopic(topic, 1, Map.of());
        try (KafkaProducer<byte[], byte[]> producer = broker.transactionalProducer()) {
            begin(producer, "kept");
            producer.commitTransaction();
            begin(producer, "aborted");
            producer.abortTransaction();
        }
        assertThat(broker.records(topic)).extracting(TopicReaderIT::text).containsExactly("kept");
        TopicPartition partition = new TopicPartition(topic, 0);
        Map<TopicPartition, Long> ends = TopicReader.stableEnds(kafka, topic);
        assertThat(TopicReader.hasRecords(kafka, Map.of(partition, 0L), ends)).isTrue();
        assertThat(TopicReader.hasRecords(kafka, Map.of(partition, 1L), ends)).isFalse();
    }

    @Test
    void waitsForAnOpenTransactionUnlessAskedForWhatIsStable() {
        broker.createTopic(topic, 1, Map.of());
        try (KafkaProducer<byte[], byte[]> producer = broker.transactionalProducer()) {
            begin(producer, "pending");
            List<String> stable = new ArrayList<>();
            TopicReader.readStable(kafka, topic, record -> stable.add(text(record)));
            assertThat(stable).isEmpty();

            CompletableFuture<Void> commit = CompletableFuture.runAsync(
                    producer::commitTransaction, CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS));
            assertThat(broker.records(topic)).extracting(TopicReaderIT::text).containsExactly("pending");
            commit.join();
        }
    }

    @Test
    void findsAnEntityWhereKafkasProducerPutsItAndReadsNoOtherPartition() {
        broker.createTopic(topic, 5, Map.of());
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(kafka)) {
            for (int i = 0; i < 50; i++) {
                byte[] entity = ("k" + i).getBytes(UTF_8);
                var unused = producer.send(new ProducerRecord<>(topic, entity, entity));
            }
        }
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        TopicReader.readStable(kafka, topic, "k7".getBytes(UTF_8), records::add);
        assertThat(records).extracting(TopicReaderIT::text).contains("k7");
        assertThat(records.stream().map(ConsumerRecord::partition).distinct()).hasSize(1);
    }

    @Test
    void aMissingTopicHasNoRecords() {
        assertThat(broker.records(topic)).isEmpty();
    }

    private void begin(KafkaProducer<byte[], byte[]> producer, String value) {
        producer.beginTransaction();
        var unused = producer.send(new ProducerRecord<>(topic, value.getBytes(UTF_8)));
        producer.flush();
    }

    private static String text(ConsumerRecord<byte[], byte[]> record) {
        return new String(record.value(), UTF_8);
    }
}
