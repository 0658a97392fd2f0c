package dev.retcon.bench.peer;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.TopicPartition;

/** What the clock needs of the threads of a {@link StreamsJob}: a common start, a count, and a commit after the last record. */
final class StreamsGate {
    private final CountDownLatch waiting;
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private final LongAdder passed = new LongAdder();
    private final Map<Integer, Long> recordsByPartition = new HashMap<>();

    /** @param ends of the input, which starts at offset zero and has a partition for each thread */
    StreamsGate(Map<TopicPartition, Long> ends) {
        waiting = new CountDownLatch(ends.size());
        ends.forEach((partition, end) -> recordsByPartition.put(partition.partition(), end));
    }

    long recordsIn(int partition) {
        return recordsByPartition.get(partition);
    }

    /** Returns once each thread has a partition of its own and has come to its first record. */
    void awaitThreads() throws InterruptedException {
        if (!waiting.await(1, TimeUnit.MINUTES)) {
            throw new IllegalStateException("Not every thread of Kafka Streams has got a record");
        }
    }

    void open() {
        opened.complete(true);
    }

    /** Called before each record. */
    void pass() {
        if (!opened.isDone()) {
            waiting.countDown();
            opened.join();
        }
        passed.increment();
    }

    long passed() {
        return passed.sum();
    }
}
