package dev.retcon.kafka.client;

import dev.retcon.output.OutputRecord;
import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Sends each record to its topic, and all records of one key to one partition of it. It goes by the partition counts
 * that the job started with, since partitions added later must not move a key.
 */
public record Router(Map<String, TopicFacts> topics) implements Serializable {
    /** The record gets the producer's clock: brokers refuse timestamps in the future, and expire old ones. */
    public ProducerRecord<byte[], byte[]> route(OutputRecord record) {
        byte[] entity = record.entity();
        Integer partition = entity == null
                ? null
                : Partitions.of(
                        entity,
                        Objects.requireNonNull(topics.get(record.topic())).partitions());
        ProducerRecord<byte[], byte[]> routed =
                new ProducerRecord<>(record.topic(), partition, record.key(), record.value());
        if (!record.headers().isEmpty()) {
            record.headers().forEach(routed.headers()::add);
        }
        return routed;
    }
}
