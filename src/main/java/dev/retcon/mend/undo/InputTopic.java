package dev.retcon.mend.undo;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.SpanBuilder;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * An input topic as it is now. One that does not exist has no partitions.
 *
 * @param compacted whether records may be missing between others, as far as the user may know
 * @param starts by partition, the first offset that has not expired
 * @param ends by partition, the offset after its last record
 */
record InputTopic(
        Job job, String name, String id, boolean compacted, Map<Integer, Long> starts, Map<Integer, Long> ends) {
    static InputTopic of(Job job, String name) {
        Optional<Topics.Found> found = Topics.describe(job, name);
        return new InputTopic(
                job,
                name,
                found.map(topic -> topic.facts().id()).orElse(""),
                found.filter(topic -> topic.settings()
                                .getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT)
                                .contains(TopicConfig.CLEANUP_POLICY_COMPACT))
                        .isPresent(),
                byNumber(TopicReader.starts(job.kafka(), name)),
                byNumber(TopicReader.stableEnds(job.kafka(), name)));
    }

    long start(int partition) {
        return starts.getOrDefault(partition, 0L);
    }

    long end(int partition) {
        return ends.getOrDefault(partition, 0L);
    }

    Map<Integer, Long> firstSince(long timestamp) {
        return byNumber(TopicReader.firstSince(job.kafka(), name, timestamp));
    }

    /** Hands on the records that it still holds between a span's first and last offset, and that the span covers. */
    void read(Span span, Consumer<InputRecord> out) {
        if (span.topicId().equals(id)) {
            read(Map.of(span.partition(), span.first()), span.last(), record -> {
                if (span.covers(record.offset(), record.timestamp())) {
                    out.accept(record);
                }
            });
        }
    }

    /** The records that fit, in the partitions of {@code from} and from its offsets on. */
    List<Span> find(Map<Integer, Long> from, long last, Predicate<InputRecord> fits) {
        return group(from, last, record -> fits.test(record) ? "" : null).getOrDefault("", List.of());
    }

    /** The same, by the group that each record is in, if any. */
    Map<String, List<Span>> group(Map<Integer, Long> from, long last, Function<InputRecord, @Nullable String> groupOf) {
        Map<String, SpanBuilder> groups = new HashMap<>();
        Map<Integer, @Nullable String> previous = new HashMap<>();
        read(from, last, record -> {
            String group = groupOf.apply(record);
            String before = previous.put(record.partition(), group);
            if (group != null) {
                SpanBuilder runs = groups.computeIfAbsent(group, first -> new SpanBuilder(name, id));
                runs.add(record.partition(), record.offset(), record.timestamp(), !compacted && group.equals(before));
                if (runs.areTooMany()) {
                    throw new Refusal("These records lie between others in " + name + " in more than "
                            + SpanBuilder.MOST + " places. Take them back in parts, with --arrived or --offsets.");
                }
            }
        });
        Map<String, List<Span>> spans = new TreeMap<>();
        groups.forEach((group, runs) -> spans.put(group, runs.spans()));
        return spans;
    }

    private void read(Map<Integer, Long> from, long last, Consumer<InputRecord> out) {
        Map<TopicPartition, Long> first = new HashMap<>();
        Map<TopicPartition, Long> end = new HashMap<>();
        from.forEach((partition, offset) -> {
            first.put(new TopicPartition(name, partition), Math.max(offset, start(partition)));
            end.put(new TopicPartition(name, partition), Math.min(last, end(partition) - 1) + 1);
        });
        TopicReader.scan(job.kafka(), first, end, record -> {
            out.accept(TopicReader.inputOf(record));
            return true;
        });
    }

    private static Map<Integer, Long> byNumber(Map<TopicPartition, Long> offsets) {
        Map<Integer, Long> numbered = new TreeMap<>();
        offsets.forEach((partition, offset) -> numbered.put(partition.partition(), offset));
        return numbered;
    }
}
