package dev.retcon.mend.undo;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.SpanBuilder;
import dev.retcon.input.InputTopics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Finds records in one input topic, within the extent that it had when the command looked. */
record InputTopic(InputTopics topics, String name, InputTopics.Extent extent) {
    static InputTopic of(InputTopics topics, String name) {
        return new InputTopic(topics, name, topics.extent(name));
    }

    String id() {
        return extent.id();
    }

    /** Whether the topic may have lost records of a span, or has never had them. */
    boolean mayLack(Span span) {
        return !id().equals(span.topicId())
                || extent.compacted()
                || span.first() < extent.start(span.partition())
                || span.last() >= extent.end(span.partition());
    }

    /** The first offset of each partition that is in none of the spans. */
    Map<Integer, Long> startsAfter(List<Span> spans) {
        Map<Integer, Long> starts = new HashMap<>(extent.starts());
        starts.replaceAll((partition, start) -> firstOutside(
                start,
                spans.stream()
                        .filter(span -> span.topic().equals(name)
                                && span.topicId().equals(id())
                                && span.partition() == partition)
                        .toList()));
        return starts;
    }

    private static long firstOutside(long start, List<Span> spans) {
        NavigableMap<Long, Long> runs = new TreeMap<>();
        for (Span span : spans) {
            for (int i = 0; i < span.runs().length; i += 2) {
                runs.merge(span.runs()[i], span.runs()[i + 1], Math::max);
            }
        }
        long next = start;
        for (Map.Entry<Long, Long> run : runs.entrySet()) {
            if (run.getKey() <= next) {
                next = Math.max(next, run.getValue() + 1);
            }
        }
        return next;
    }

    /** The earliest Kafka timestamp among the first records of the partitions. */
    OptionalLong oldest() {
        LongStream.Builder firsts = LongStream.builder();
        extent.ends()
                .forEach((partition, end) -> topics.scan(name, Map.of(), Map.of(partition, end), record -> {
                    firsts.add(record.timestamp());
                    return false;
                }));
        return firsts.build().filter(timestamp -> timestamp >= 0).min();
    }

    /** Hands on the records that it still holds between a span's first and last offset, and that the span covers. */
    void read(Span span, Consumer<InputRecord> out) {
        if (span.topicId().equals(id())) {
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

    /** Sorts those records into groups. A record for which the function gives null is in none. */
    Map<String, List<Span>> group(Map<Integer, Long> from, long last, Function<InputRecord, @Nullable String> groupOf) {
        Map<String, SpanBuilder> groups = new HashMap<>();
        Map<Integer, @Nullable String> previous = new HashMap<>();
        read(from, last, record -> {
            String group = groupOf.apply(record);
            String before = previous.put(record.partition(), group);
            if (group != null) {
                SpanBuilder runs = groups.computeIfAbsent(group, first -> new SpanBuilder(name, id()));
                runs.add(
                        record.partition(),
                        record.offset(),
                        record.timestamp(),
                        !extent.compacted() && group.equals(before));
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
        Map<Integer, Long> first = new HashMap<>();
        Map<Integer, Long> ends = new HashMap<>();
        from.forEach((partition, offset) -> {
            first.put(partition, Math.max(offset, extent.start(partition)));
            ends.put(partition, Math.min(last, extent.end(partition) - 1) + 1);
        });
        topics.scan(name, first, ends, record -> {
            out.accept(record);
            return true;
        });
    }
}
