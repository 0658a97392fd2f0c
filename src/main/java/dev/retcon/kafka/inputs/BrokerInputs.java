package dev.retcon.kafka.inputs;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/** The input topics on a job's broker. */
public record BrokerInputs(Job job) implements InputTopics {
    @Override
    public Extent extent(String topic) {
        Optional<Topics.Found> found = Topics.describe(job, topic);
        return new Extent(
                found.map(one -> one.facts().id()).orElse(""),
                found.filter(one -> one.settings()
                                .getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT)
                                .contains(TopicConfig.CLEANUP_POLICY_COMPACT))
                        .isPresent(),
                byNumber(TopicReader.starts(job.kafka(), topic)),
                ends(topic));
    }

    @Override
    public Map<Integer, Long> ends(String topic) {
        return byNumber(TopicReader.stableEnds(job.kafka(), topic));
    }

    @Override
    public Map<Integer, Long> firstSince(String topic, long timestamp) {
        return byNumber(TopicReader.firstSince(job.kafka(), topic, timestamp));
    }

    @Override
    public void scan(String topic, Map<Integer, Long> from, Map<Integer, Long> ends, Predicate<InputRecord> visitor) {
        TopicReader.scan(
                job.kafka(),
                byPartition(topic, from),
                byPartition(topic, ends),
                record -> visitor.test(TopicReader.inputOf(record)));
    }

    /** Offsets by the number of their partition, in the form that Kafka's clients take. */
    public static Map<TopicPartition, Long> byPartition(String topic, Map<Integer, Long> offsets) {
        Map<TopicPartition, Long> named = new HashMap<>();
        offsets.forEach((partition, offset) -> named.put(new TopicPartition(topic, partition), offset));
        return named;
    }

    private static Map<Integer, Long> byNumber(Map<TopicPartition, Long> offsets) {
        Map<Integer, Long> numbered = new TreeMap<>();
        offsets.forEach((partition, offset) -> numbered.put(partition.partition(), offset));
        return numbered;
    }
}
