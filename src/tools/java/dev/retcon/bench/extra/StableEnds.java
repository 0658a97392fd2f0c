package dev.retcon.bench.extra;

import dev.retcon.bench.BenchBroker;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import org.apache.kafka.common.TopicPartition;

/**
 * Notes how far a {@code read_committed} consumer could read a topic, and when. A consumer that really read along would
 * take a good part of a small machine from the job.
 */
final class StableEnds implements AutoCloseable {
    private static final long POLL_MILLIS = 50;

    private final Map<Integer, NavigableMap<Long, Long>> firstSeen = new HashMap<>();
    private final FutureTask<Void> watching;
    private volatile boolean closing;

    StableEnds(BenchBroker broker, String topic) {
        watching = new FutureTask<>(() -> {
            while (!closing) {
                note(broker.stableEnds(topic));
                Thread.sleep(POLL_MILLIS);
            }
            note(broker.stableEnds(topic));
            return null;
        });
        new Thread(watching, "stable ends").start();
    }

    /** The {@link System#nanoTime} by which a record could be read, if that was seen. To be asked once this is closed. */
    Optional<Long> readableAt(int partition, long offset) {
        return Optional.ofNullable(firstSeen.get(partition).higherEntry(offset)).map(Map.Entry::getValue);
    }

    @Override
    public void close() throws Exception {
        closing = true;
        watching.get();
    }

    private void note(Map<TopicPartition, Long> ends) {
        long now = System.nanoTime();
        ends.forEach((partition, end) -> firstSeen
                .computeIfAbsent(partition.partition(), unused -> new TreeMap<>())
                .putIfAbsent(end, now));
    }
}
