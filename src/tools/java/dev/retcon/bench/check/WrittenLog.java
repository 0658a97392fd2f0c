package dev.retcon.bench.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.workload.Shape;

/** The table that a retract log amounts to. A row that is taken back cancels its own hash, so no row is held. */
public final class WrittenLog {
    /** What a record does is said within so many bytes of its end, in Retcon's form and in that of Flink SQL. */
    private static final int TAIL = 160;

    private final RowHash rowHash;
    private long rows;
    private long hash;

    private WrittenLog(Shape shape) {
        rowHash = new RowHash(shape);
    }

    public static Digest digest(Shape shape, PartitionReaders.Source source) {
        WrittenLog log = new WrittenLog(shape);
        source.forEach(record -> log.add(record.value()));
        return new Digest(log.rows, log.hash);
    }

    private void add(byte[] row) {
        int from = Math.max(0, row.length - TAIL);
        String tail = new String(row, from, row.length - from, UTF_8);
        rows += tail.contains("\"_action\":\"INSERT\"") || tail.endsWith("\"op\":\"c\"}") ? 1 : -1;
        hash ^= rowHash.of(row);
    }
}
