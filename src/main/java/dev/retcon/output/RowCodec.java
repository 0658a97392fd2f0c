package dev.retcon.output;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import org.jspecify.annotations.Nullable;

/**
 * Turns a table's history rows, or its current rows, into the bytes of one {@code schema}, and back. For one thread. To
 * write another encoding, implement this and name it in {@link RowCodecs}.
 */
public interface RowCodec {
    static RowCodec of(Table table, Output output) {
        return new RowCodecs(table).of(output);
    }

    /** What picks a key's partition: its columns as a JSON object, the same bytes in every schema. */
    byte[] entity(Key key);

    /** The Kafka key of the version that starts at {@code from}. If that is null, it holds only the key columns. */
    byte[] key(Key key, @Nullable Long from);

    /** A history row or, without a version, a current row, as an upsert topic holds it. */
    Encoded row(Key key, Row row, @Nullable Version version);

    /** Encodes a row from its columns by name. It is slower than the method above, and serves rare records. */
    byte[] row(Cells columns);

    /** Adds the columns of a retract log to an encoded row. */
    byte[] logged(byte[] row, Action action, boolean update, long revision);

    /**
     * Makes a key or value ready to send. No other method registers a schema, so comparing rows changes no registry.
     */
    default byte[] sendable(byte[] keyOrValue) {
        return keyOrValue;
    }

    /**
     * The columns of a Kafka key or value; null if these bytes are neither.
     *
     * @throws dev.retcon.engine.model.Refusal if they name a schema that the registry does not have for this table
     */
    @Nullable
    Cells read(byte[] keyOrValue);

    /** How many bytes the schema adds to a key and its value, at most. */
    int overhead();

    /** @param tooLarge whether the values were left out, because they do not fit in {@code max_row_bytes} */
    record Encoded(byte[] bytes, boolean tooLarge) {}
}
