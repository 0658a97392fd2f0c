package dev.retcon.output;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record on its way to Kafka.
 *
 * @param entity the key columns as a JSON object, which picks the partition, so that all records of one key stay in
 *     order; null where the Kafka key picks it
 * @param value null in a tombstone
 */
public record OutputRecord(
        String topic,
        byte @Nullable [] entity,
        byte @Nullable [] key,
        byte @Nullable [] value,
        Map<String, byte[]> headers) {}
