package dev.retcon.kafka.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.TestBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class PollBudgetIT {
    private static final int RECORDS = 40;
    private static final byte[] LARGE = new byte[900_000];

    @ParameterizedTest
    @ValueSource(strings = {"key", "value", "header", "key value"})
    void aPollHoldsFewUnpackedBytesAndNoRecordIsSkipped(String large) {
        TestBroker broker = TestBroker.shared();
        TopicPartition partition = new TopicPartition(TestBroker.freshName("packed"), 0);
        broker.createTopic(partition.topic(), 1, Map.of());
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(broker.settings())) {
            for (int i = 0; i < RECORDS; i++) {
                ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(
                        partition.topic(),
                        large.contains("key") ? LARGE : new byte[1],
                        large.contains("value") ? LARGE : null);
                record.headers().add("h", large.equals("header") ? LARGE : null);
                var unused = producer.send(record);
            }
        }

        List<Long> offsets = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer = Clients.consumer(broker.settings())) {
            consumer.assign(List.of(partition));
            while (offsets.size() < RECORDS) {
                var records = consumer.poll(Duration.ofSeconds(1));
                assertThat(records.count()).isLessThanOrEqualTo(PollBudget.BYTES / LARGE.length + 1);
                records.forEach(record -> offsets.add(record.offset()));
            }
        }

        assertThat(offsets).isSorted().doesNotHaveDuplicates().hasSize(RECORDS);
    }
}
