package dev.retcon.kafka.client;

import java.io.Serializable;

/**
 * What a job must know of a topic.
 *
 * @param id Kafka's own, which tells a topic from an earlier one of the same name
 * @param maxRecordBytes how large a record's key, value and headers may be together, for the topic and the producer
 */
public record TopicFacts(String id, int partitions, int maxRecordBytes) implements Serializable {}
