package dev.retcon.bench.check;

import dev.retcon.bench.workload.Shape;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The table that an upsert topic amounts to. DuckDB holds a hash of each record, so that the heap stays as it was. */
public final class WrittenTable implements AutoCloseable {
    private static final long TOMBSTONE = -1;
    private static final long FNV_BASIS = 0xCBF29CE484222325L;
    private static final long FNV_PRIME = 0x100000001B3L;

    private final Reference reference;
    private final Shape shape;
    private final String table;
    private final AtomicLong records = new AtomicLong();
    private long kept;

    public WrittenTable(Reference reference, Shape shape, String table) throws SQLException {
        this.shape = shape;
        this.reference = reference;
        this.table = table;
        reference.execute("CREATE TABLE " + table + " (place BIGINT, key BIGINT, hash BIGINT)");
    }

    /** Several partitions can be applied at once. */
    public void apply(PartitionReaders.Source source, UnaryOperator<byte[]> toJson) {
        RowHash rowHash = new RowHash(shape);
        try (DuckDBConnection connection = reference.connect();
                DuckDBAppender appender = connection.createAppender(table)) {
            source.forEach(record -> append(
                    appender,
                    record.key(),
                    record.value() == null ? TOMBSTONE : rowHash.of(toJson.apply(record.value()))));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Makes the present rows those that {@link #rewind} goes back to. */
    void keep() {
        kept = records.get();
    }

    void rewind() throws SQLException {
        reference.execute("DELETE FROM " + table + " WHERE place >= " + kept);
    }

    public Digest digest() throws SQLException {
        return reference.digests("""
                SELECT count(*), bit_xor(hash) FROM (SELECT arg_max(hash, place) AS hash FROM %s GROUP BY key)
                WHERE hash <> %s""".formatted(table, TOMBSTONE)).get(0);
    }

    @Override
    public void close() throws SQLException {
        reference.execute("DROP TABLE " + table);
    }

    private void append(DuckDBAppender appender, byte[] key, long hash) {
        long keyHash = FNV_BASIS;
        for (byte next : key) {
            keyHash = (keyHash ^ next) * FNV_PRIME;
        }
        try {
            appender.beginRow()
                    .append(records.getAndIncrement())
                    .append(keyHash)
                    .append(hash)
                    .endRow();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
