package dev.retcon.simulation;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.input.InputTopics;
import dev.retcon.kafka.client.TopicFacts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Input topics with two partitions each, whose oldest records can expire. */
public final class MemoryTopics implements InputTopics {
    static final List<Integer> PARTITIONS = List.of(0, 1);

    private final Map<String, List<InputRecord>> held = new HashMap<>();
    private final Map<String, Map<Integer, Long>> starts = new HashMap<>();
    private final Map<String, Map<Integer, Long>> ends = new HashMap<>();

    /** Those of a job's inputs. Each topic's id is its name. */
    static Map<String, TopicFacts> facts(Job job) {
        Map<String, TopicFacts> facts = new HashMap<>();
        job.tables().forEach(table -> table.inputs()
                .forEach(input -> facts.put(input.topic(), new TopicFacts(input.topic(), PARTITIONS.size(), 1 << 20))));
        return facts;
    }

    void append(InputRecord record) {
        recordsOf(record.topic()).add(record);
        offsets(ends, record.topic()).put(record.partition(), record.offset() + 1);
    }

    void expire(String topic, int partition, long offset) {
        recordsOf(topic).removeIf(record -> record.partition() == partition && record.offset() < offset);
        offsets(starts, topic).merge(partition, offset, Math::max);
    }

    @Override
    public Extent extent(String topic) {
        return new Extent(topic, false, new TreeMap<>(offsets(starts, topic)), ends(topic));
    }

    @Override
    public Map<Integer, Long> ends(String topic) {
        return new TreeMap<>(offsets(ends, topic));
    }

    @Override
    public Map<Integer, Long> firstSince(String topic, long timestamp) {
        return recordsOf(topic).stream()
                .filter(record -> record.timestamp() >= timestamp)
                .collect(Collectors.toMap(InputRecord::partition, InputRecord::offset, Math::min, TreeMap::new));
    }

    @Override
    public void scan(String topic, Map<Integer, Long> from, Map<Integer, Long> to, Predicate<InputRecord> visitor) {
        for (InputRecord record : recordsOf(topic)) {
            boolean inRange = record.offset() >= from.getOrDefault(record.partition(), 0L)
                    && record.offset() < to.getOrDefault(record.partition(), 0L);
            if (inRange && !visitor.test(record)) {
                return;
            }
        }
    }

    private List<InputRecord> recordsOf(String topic) {
        return held.computeIfAbsent(topic, first -> new ArrayList<>());
    }

    private static Map<Integer, Long> offsets(Map<String, Map<Integer, Long>> byTopic, String topic) {
        return byTopic.computeIfAbsent(
                topic, first -> PARTITIONS.stream().collect(Collectors.toMap(each -> each, each -> 0L)));
    }
}
