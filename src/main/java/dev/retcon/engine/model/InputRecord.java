package dev.retcon.engine.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record of an input topic, or one that a file would become.
 *
 * @param timestamp the Kafka timestamp, in epoch milliseconds
 * @param value null in a tombstone
 * @param headers the last value of each header that has one
 */
public record InputRecord(
        String topic,
        int partition,
        long offset,
        long timestamp,
        byte @Nullable [] key,
        byte @Nullable [] value,
        Map<String, byte[]> headers) {
    /** Names the file that a record was loaded from. */
    public static final String FILE_HEADER = "retcon.file";

    /** The id of the {@code load} that sent a record. */
    public static final String LOAD_HEADER = "retcon.load";

    /** On the first record of a CSV file: what looks wrong about its header, or nothing. The job keeps it for {@code status}. */
    public static final String WARNING_HEADER = "retcon.warning";

    /** On each record of an extract: when that was taken. */
    public static final String TAKEN_HEADER = "retcon.taken";

    /** On the record that ends an extract in one partition: in how many partitions there is such a record. */
    public static final String CLOSE_HEADER = "retcon.close";

    /** On a record that a purge has taken values out of. What is left of them is skipped, and not rejected. */
    public static final String PURGED_HEADER = "retcon.purged";

    /** Starts the name of a header on an extract's row that a purge has emptied. Its value is the key that the row had. */
    public static final String LISTED_HEADER = "retcon.listed/";

    public static String listedHeader(String table, InputId input) {
        return LISTED_HEADER + input.path(table);
    }

    public boolean isPurged() {
        return headers.containsKey(PURGED_HEADER);
    }

    /** Whether a purge has left nothing of its value. */
    public boolean isEmptied() {
        return value != null && value.length == 0 && isPurged();
    }

    /** Other content at the same place. */
    public InputRecord with(
            byte @Nullable [] otherKey, byte @Nullable [] otherValue, Map<String, byte[]> otherHeaders) {
        return new InputRecord(topic, partition, offset, timestamp, otherKey, otherValue, otherHeaders);
    }

    public @Nullable String header(String name) {
        byte[] text = headers.get(name);
        return text == null ? null : new String(text, UTF_8);
    }
}
