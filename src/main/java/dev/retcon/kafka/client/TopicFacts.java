package dev.retcon.kafka.client;

import java.io.Serializable;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a job must know of a topic.
 *
 * @param id Kafka's own, which tells a topic from an earlier one of the same name
 * @param maxRecordBytes how large a record's key, value and headers may be together, for the topic and the producer
 */
public record TopicFacts(String id, int partitions, int maxRecordBytes) implements Serializable {
    /** The id of each topic, by its name. */
    public static Map<String, String> ids(Map<String, TopicFacts> topics) {
        return topics.entrySet().stream().collect(Collectors.toMap(Map.Entry::getKey, topic -> topic.getValue()
                .id()));
    }
}
