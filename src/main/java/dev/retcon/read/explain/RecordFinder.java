package dev.retcon.read.explain;

import dev.retcon.config.Job;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Span;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Fetches input records by their offsets, so that the length of a topic does not matter. */
final class RecordFinder implements AutoCloseable {
    /** One fetch brings this many records anyway, so reading on is quicker than another seek. */
    private static final long NEAR = 2000;

    private final Job job;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Map<String, Map<TopicPartition, Long>> ends = new HashMap<>();

    RecordFinder(Job job) {
        this.job = job;
        consumer = Clients.consumer(job.kafka());
    }

    /** Hands on those of the span's records that its topic still holds. */
    void read(Span span, Consumer<InputRecord> out) {
        read(new TopicPartition(span.topic(), span.partition()), span.first(), span.last(), record -> {
            if (span.covers(record.offset(), record.timestamp())) {
                out.accept(record);
            }
        });
    }

    /** Hands on each place with the record that has its offset now, if there is one. */
    void read(Collection<LogPlace> places, BiConsumer<LogPlace, InputRecord> out) {
        Map<TopicPartition, NavigableMap<Long, List<LogPlace>>> wanted = new HashMap<>();
        places.forEach(place -> wanted.computeIfAbsent(
                        new TopicPartition(place.topic(), place.partition()), first -> new TreeMap<>())
                .computeIfAbsent(place.offset(), first -> new ArrayList<>())
                .add(place));
        wanted.forEach((partition, offsets) -> {
            for (Long first = offsets.firstKey(); first != null; ) {
                long last = Objects.requireNonNull(offsets.floorKey(first + NEAR));
                read(partition, first, last, record -> offsets.getOrDefault(record.offset(), List.of())
                        .forEach(place -> out.accept(place, record)));
                first = offsets.higherKey(last);
            }
        });
    }

    @Override
    public void close() {
        consumer.close();
    }

    private void read(TopicPartition partition, long first, long last, Consumer<InputRecord> out) {
        long end = ends.computeIfAbsent(partition.topic(), topic -> TopicReader.stableEnds(job.kafka(), topic))
                .getOrDefault(partition, 0L);
        TopicReader.scan(consumer, Map.of(partition, first), Map.of(partition, last < end ? last + 1 : end), record -> {
            out.accept(TopicReader.inputOf(record));
            return true;
        });
    }
}
