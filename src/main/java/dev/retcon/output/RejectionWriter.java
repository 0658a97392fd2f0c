package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Rejection;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes the records of the {@code rejected} topic. It cuts each to the size that the topic takes, because a record that
 * Kafka refused would fail the job again at every restart.
 */
public final class RejectionWriter {
    public static final String REASON = "retcon.reason";
    public static final String MESSAGE = "retcon.message";
    public static final String TABLE = "retcon.table";
    public static final String TOPIC = "retcon.topic";
    public static final String PARTITION = "retcon.partition";
    public static final String OFFSET = "retcon.offset";
    public static final String TIMESTAMP = "retcon.timestamp";
    public static final String TRUNCATED = "retcon.truncated";

    /** The message of a rejection that a purge has emptied. */
    public static final String PURGED = "The record's key has been erased, so its content has been purged.";

    /** The headers that say what happened, as opposed to those that the record came with. */
    private static final Set<String> REPORT =
            Set.of(REASON, MESSAGE, TABLE, TOPIC, PARTITION, OFFSET, TIMESTAMP, TRUNCATED);

    /** Room for Kafka's own fields of a batch and a record, and for the {@link #TRUNCATED} header. */
    private static final int FRAMING_BYTES = 196;

    /** Kafka writes the lengths of a header's name and value, in up to five bytes each. */
    private static final int HEADER_LENGTHS_BYTES = 10;

    private static final int MAX_MESSAGE_LENGTH = 8192;

    private final String topic;
    private final int room;

    public RejectionWriter(String topic, int maxRecordBytes) {
        this.topic = topic;
        // Compression makes random bytes a little longer.
        room = Math.max(0, maxRecordBytes - FRAMING_BYTES - maxRecordBytes / 256);
    }

    public OutputRecord write(Rejection rejection) {
        // A character is up to three bytes, so the message takes less than half of the room.
        String message = rejection.message();
        int messageLength = Math.min(message.length(), Math.min(MAX_MESSAGE_LENGTH, room / 8));
        Map<String, byte[]> headers = new LinkedHashMap<>();
        headers.put(REASON, utf8(rejection.reason().label()));
        headers.put(MESSAGE, utf8(message.substring(0, messageLength)));
        headers.put(TABLE, utf8(rejection.table()));
        headers.put(TOPIC, utf8(rejection.place().topic()));
        headers.put(PARTITION, utf8(Integer.toString(rejection.place().partition())));
        headers.put(OFFSET, utf8(Long.toString(rejection.place().offset())));
        if (rejection.place().arrival() >= 0) {
            headers.put(TIMESTAMP, utf8(Long.toString(rejection.place().arrival())));
        }

        int left = Math.max(
                0,
                room
                        - headers.entrySet().stream()
                                .mapToInt(RejectionWriter::size)
                                .sum());
        int keyLength = length(rejection.key());
        int valueLength = length(rejection.value());
        // Headers, key and value take turns. Each gets half of what is left, or more if the later ones need less.
        left -= addOwn(rejection, Math.max(left / 2, left - keyLength - valueLength), headers);
        if ((long) keyLength + valueLength > left) {
            headers.put(TRUNCATED, utf8("true"));
            keyLength = Math.min(keyLength, Math.max(left / 2, left - valueLength));
            valueLength = Math.min(valueLength, left - keyLength);
        }
        return new OutputRecord(
                topic, null, start(rejection.key(), keyLength), start(rejection.value(), valueLength), headers);
    }

    /** A record of {@link #write} with another message, and with nothing of the rejected record, not even its headers. */
    public static OutputRecord withoutContent(OutputRecord rejection, String message) {
        Map<String, byte[]> headers = new LinkedHashMap<>(rejection.headers());
        headers.keySet().retainAll(REPORT);
        headers.put(MESSAGE, utf8(message));
        return new OutputRecord(rejection.topic(), null, null, null, headers);
    }

    /**
     * Adds those of the record's own headers that fit whole, and returns their size. A record that was sent again from
     * the rejected topic still has its earlier report, which is dropped.
     */
    private static int addOwn(Rejection rejection, int room, Map<String, byte[]> headers) {
        Map<String, byte[]> own = new TreeMap<>(rejection.headers());
        own.keySet().removeAll(REPORT);
        int used = 0;
        for (Map.Entry<String, byte[]> header : own.entrySet()) {
            if (size(header) <= room - used) {
                headers.put(header.getKey(), header.getValue());
                used += size(header);
            } else {
                headers.put(TRUNCATED, utf8("true"));
            }
        }
        return used;
    }

    private static int size(Map.Entry<String, byte[]> header) {
        return HEADER_LENGTHS_BYTES + utf8(header.getKey()).length + header.getValue().length;
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    private static byte @Nullable [] start(byte @Nullable [] bytes, int length) {
        return bytes == null || bytes.length == length ? bytes : Arrays.copyOf(bytes, length);
    }
}
