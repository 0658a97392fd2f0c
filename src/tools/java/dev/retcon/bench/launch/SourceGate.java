package dev.retcon.bench.launch;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Holds back a Flink source's first records until the whole job is up, and notes when they pass. A source otherwise
 * starts to read while the tasks behind it still restore state, and that time would be on the clock.
 */
public final class SourceGate implements ConsumerInterceptor<byte[], byte[]> {
    /** The end of the name of the topic of orders, which is no input. A job reads it before the clock starts. */
    static final String ORDERS = ".retcon-orders";

    private static final String FLINK_FETCHER = "Source Data Fetcher";

    // Kafka makes the instances, and only one job runs at a time.
    private static volatile CompletableFuture<Boolean> opened = new CompletableFuture<>();
    private static volatile CompletableFuture<Boolean> firstRecord = new CompletableFuture<>();

    static void shut() {
        opened = new CompletableFuture<>();
        firstRecord = new CompletableFuture<>();
    }

    static void open() {
        opened.complete(true);
    }

    static void awaitFirstRecord() throws Exception {
        firstRecord.get(1, TimeUnit.MINUTES);
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
        if (!firstRecord.isDone()
                && Thread.currentThread().getName().startsWith(FLINK_FETCHER)
                && records.partitions().stream()
                        .anyMatch(partition -> !partition.topic().endsWith(ORDERS))) {
            opened.join();
            firstRecord.complete(true);
        }
        return records;
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
