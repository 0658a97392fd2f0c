package dev.retcon.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.kafka.client.Clients;
import dev.retcon.testkit.TestBroker;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Makes the topics again that a stored savepoint has read. In records, apostrophes stand for quotes. */
class StoredTopics implements AutoCloseable {
    /** The state knows each partition's last record by a hash, which covers its timestamp. */
    static final long ARRIVAL = Instant.parse("2025-06-01T00:00:00Z").toEpochMilli();

    private final KafkaProducer<byte[], byte[]> producer =
            Clients.producer(TestBroker.shared().settings());
    private final String prefix;
    private long arrival = ARRIVAL;

    /** @param prefix of all topics, which the other methods leave out */
    StoredTopics(String prefix) {
        this.prefix = prefix;
        TestBroker.shared().createTopic(prefix + "orders", 1, Map.of("cleanup.policy", "compact"));
    }

    final void createInput(String topic, int partitions) {
        TestBroker.shared().createTopic(prefix + topic, partitions, Map.of("retention.ms", "-1"));
    }

    /** Sets the timestamp of the records that follow. */
    void arriveAt(String time) {
        arrival = Instant.parse(time).toEpochMilli();
    }

    void send(String topic, String... values) throws Exception {
        for (String value : values) {
            send(topic, 0, "any", value, Map.of());
        }
    }

    void send(String topic, int partition, String key, String value, Map<String, String> headers) throws Exception {
        sendAsItIs(topic, partition, key, value.replace('\'', '"').getBytes(UTF_8), headers);
    }

    void sendAsItIs(String topic, int partition, String key, byte[] value, Map<String, String> headers)
            throws Exception {
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(prefix + topic, partition, arrival, key.getBytes(UTF_8), value);
        headers.forEach((name, text) -> record.headers().add(name, text.getBytes(UTF_8)));
        var sent = producer.send(record);
        producer.flush();
        sent.get();
    }

    @Override
    public void close() {
        producer.close();
    }
}
