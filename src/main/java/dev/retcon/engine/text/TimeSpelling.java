package dev.retcon.engine.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;

/**
 * The one spelling of dates and timestamps in rows, as JSON strings. It sets the digits itself, because a row may have
 * dozens of times, and a {@code DateTimeFormatter} takes several times as long.
 */
public final class TimeSpelling {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final byte[] DAY = "\"yyyy-MM-dd".getBytes(UTF_8);
    private static final byte[] TIME_OF_DAY = "THH:mm:ss.SSSSSSZ\"".getBytes(UTF_8);

    /** With its quotes. */
    public static final int TIMESTAMP_BYTES = DAY.length + TIME_OF_DAY.length;

    private TimeSpelling() {}

    /** As {@code "2025-03-26"}. */
    public static ByteBuilder addDate(ByteBuilder out, long epochDay) {
        return openWithDay(out, epochDay).add((byte) '"');
    }

    /** As {@code "2025-03-26T12:31:45.822000Z"}. */
    public static ByteBuilder addTimestamp(ByteBuilder out, long epochMicros) {
        long microOfDay = Math.floorMod(epochMicros, MICROS_PER_DAY);
        int second = (int) (microOfDay / MICROS_PER_SECOND);
        int fraction = (int) (microOfDay % MICROS_PER_SECOND);
        int at = openWithDay(out, Math.floorDiv(epochMicros, MICROS_PER_DAY)).length();
        byte[] digits = out.add(TIME_OF_DAY).array();
        setPair(digits, at + 1, second / 3600);
        setPair(digits, at + 4, second / 60 % 60);
        setPair(digits, at + 7, second % 60);
        setPair(digits, at + 10, fraction / 10_000);
        setPair(digits, at + 12, fraction / 100 % 100);
        setPair(digits, at + 14, fraction % 100);
        return out;
    }

    private static ByteBuilder openWithDay(ByteBuilder out, long epochDay) {
        LocalDate day = LocalDate.ofEpochDay(epochDay);
        int year = day.getYear();
        if (year < 0 || year > 9999) {
            return out.add(("\"" + day).getBytes(UTF_8));
        }
        int at = out.length();
        byte[] digits = out.add(DAY).array();
        setPair(digits, at + 1, year / 100);
        setPair(digits, at + 3, year % 100);
        setPair(digits, at + 6, day.getMonthValue());
        setPair(digits, at + 9, day.getDayOfMonth());
        return out;
    }

    private static void setPair(byte[] digits, int at, int below100) {
        digits[at] = (byte) ('0' + below100 / 10);
        digits[at + 1] = (byte) ('0' + below100 % 10);
    }
}
