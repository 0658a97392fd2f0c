package dev.retcon.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.engine.text.JsonText;
import java.time.LocalDate;

/**
 * Writes JSON into a buffer that is used again for each row. Values are JSON already, so it mostly copies bytes.
 * Jackson's generator with a {@code DateTimeFormatter} took six times as long for a row of eight columns.
 */
final class JsonBuffer {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final byte[] TIME_OF_DAY = "THH:mm:ss.SSSSSSZ\"".getBytes(UTF_8);

    /** Neighbouring times mostly fall on one day, and the calendar is the slow part of a timestamp. */
    private final byte[] lastDay = "1970-01-01".getBytes(UTF_8);

    private final ByteBuilder bytes = new ByteBuilder(512);
    private long lastEpochDay;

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
            case DATE -> add('"').addDay(time).add('"');
            case NUMBER -> addNumber(time);
        };
    }

    JsonBuffer addTimestamp(long micros) {
        long microOfDay = Math.floorMod(micros, MICROS_PER_DAY);
        int second = (int) (microOfDay / MICROS_PER_SECOND);
        int fraction = (int) (microOfDay % MICROS_PER_SECOND);
        add('"').addDay(Math.floorDiv(micros, MICROS_PER_DAY));
        int at = bytes.length();
        byte[] digits = bytes.add(TIME_OF_DAY).array();
        setPair(digits, at + 1, second / 3600);
        setPair(digits, at + 4, second / 60 % 60);
        setPair(digits, at + 7, second % 60);
        setPair(digits, at + 10, fraction / 10_000);
        setPair(digits, at + 12, fraction / 100 % 100);
        setPair(digits, at + 14, fraction % 100);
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

    private JsonBuffer addDay(long epochDay) {
        if (epochDay == lastEpochDay) {
            return add(lastDay);
        }
        LocalDate day = LocalDate.ofEpochDay(epochDay);
        int year = day.getYear();
        if (year < 0 || year > 9999) {
            return add(day.toString());
        }
        setPair(lastDay, 0, year / 100);
        setPair(lastDay, 2, year % 100);
        setPair(lastDay, 5, day.getMonthValue());
        setPair(lastDay, 8, day.getDayOfMonth());
        lastEpochDay = epochDay;
        return add(lastDay);
    }

    private static void setPair(byte[] digits, int at, int below100) {
        digits[at] = (byte) ('0' + below100 / 10);
        digits[at + 1] = (byte) ('0' + below100 % 10);
    }
}
