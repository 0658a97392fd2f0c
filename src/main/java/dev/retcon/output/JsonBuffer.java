package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.engine.text.JsonText;
import dev.retcon.engine.text.TimeSpelling;

/**
 * Writes JSON into a buffer that is used again for each row. Values are JSON already, so it mostly copies bytes.
 * Jackson's generator with a {@code DateTimeFormatter} took six times as long for a row of eight columns.
 */
final class JsonBuffer {

    private final ByteBuilder bytes = new ByteBuilder(512);

    /** A member's name as it follows another member: {@code ,"name":}. */
    static byte[] nextName(String name) {
        return ("," + JsonText.quote(name) + ":").getBytes(UTF_8);
    }

    int length() {
        return bytes.length();
    }

    /** Keeps the first bytes only. */
    JsonBuffer cutTo(int kept) {
        bytes.cutTo(kept);
        return this;
    }

    JsonBuffer add(char ascii) {
        bytes.add((byte) ascii);
        return this;
    }

    JsonBuffer add(String json) {
        return add(json.getBytes(UTF_8));
    }

    JsonBuffer add(byte[] json) {
        return add(json, 0, json.length);
    }

    JsonBuffer add(byte[] json, int start, int end) {
        bytes.add(json, start, end);
        return this;
    }

    JsonBuffer addNumber(long number) {
        return add(Long.toString(number));
    }

    JsonBuffer addTime(TimeType type, long time) {
        return switch (type) {
            case TIMESTAMP -> addTimestamp(time);
            case DATE -> addDate(time);
            case NUMBER -> addNumber(time);
        };
    }

    JsonBuffer addTimestamp(long micros) {
        TimeSpelling.addTimestamp(bytes, micros);
        return this;
    }

    /** The bytes themselves, of which the first {@link #length} count. */
    byte[] array() {
        return bytes.array();
    }

    byte[] toBytes() {
        return bytes.toBytes();
    }

    /** A new array of {@code head}, this buffer's bytes, and {@code tail}. */
    byte[] between(byte[] head, byte[] tail) {
        int length = bytes.length();
        byte[] whole = new byte[head.length + length + tail.length];
        System.arraycopy(head, 0, whole, 0, head.length);
        System.arraycopy(bytes.array(), 0, whole, head.length, length);
        System.arraycopy(tail, 0, whole, head.length + length, tail.length);
        return whole;
    }

    private JsonBuffer addDate(long epochDay) {
        TimeSpelling.addDate(bytes, epochDay);
        return this;
    }
}
