package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Rejection;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the records of the {@code rejected} topic. One that the topic refused would fail the job at every restart. */
public final class RejectionWriter {
    public static final String REASON = "retcon.reason";
    public static final String MESSAGE = "retcon.message";
    public static final String TABLE = "retcon.table";
    public static final String TOPIC = "retcon.topic";
    public static final String PARTITION = "retcon.partition";
    public static final String OFFSET = "retcon.offset";
    public static final String TRUNCATED = "retcon.truncated";

    /** The batch's and the record's own fields, the lengths of the headers, and the {@link #TRUNCATED} header. */
    private static final int FRAMING_BYTES = 256;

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
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put(REASON, rejection.reason().label());
        headers.put(MESSAGE, message.substring(0, messageLength));
        headers.put(TABLE, rejection.table());
        headers.put(TOPIC, rejection.place().topic());
        headers.put(PARTITION, Integer.toString(rejection.place().partition()));
        headers.put(OFFSET, Long.toString(rejection.place().offset()));

        int left = Math.max(0, room - bytesOf(headers));
        int keyLength = length(rejection.key());
        int valueLength = length(rejection.value());
        if ((long) keyLength + valueLength > left) {
            headers.put(TRUNCATED, "true");
            keyLength = Math.min(keyLength, Math.max(left / 2, left - valueLength));
            valueLength = Math.min(valueLength, left - keyLength);
        }
        return new OutputRecord(
                topic, null, start(rejection.key(), keyLength), start(rejection.value(), valueLength), headers);
    }

    private static int bytesOf(Map<String, String> headers) {
        return headers.entrySet().stream()
                .mapToInt(header -> header.getKey().length() + header.getValue().getBytes(UTF_8).length)
                .sum();
    }

    private static int length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }

    private static byte @Nullable [] start(byte @Nullable [] bytes, int length) {
        return bytes == null || bytes.length == length ? bytes : Arrays.copyOf(bytes, length);
    }
}
