package dev.retcon.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The table that a retract log amounts to. A row that is taken back cancels its own hash, so no row is held. */
final class WrittenLog {
    private final RowHash rowHash;
    private long rows;
    private long hash;

    private WrittenLog(Shape shape) {
        rowHash = new RowHash(shape);
    }

    static Digest digest(Shape shape, Consumer<Consumer<ConsumerRecord<byte[], byte[]>>> source) {
        WrittenLog log = new WrittenLog(shape);
        source.accept(record -> log.add(record.value()));
        return new Digest(log.rows, log.hash);
    }

    private void add(byte[] row) {
        rows += new String(row, UTF_8).contains("\"_action\":\"INSERT\"") ? 1 : -1;
        hash ^= rowHash.of(row);
    }
}
