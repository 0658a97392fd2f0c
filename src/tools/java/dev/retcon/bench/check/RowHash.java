package dev.retcon.bench.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.workload.Shape;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A hash of a row that Java and DuckDB both compute: 60 bits of the MD5 of its values, without the null ones and with
 * times in epoch milliseconds. One instance serves one thread.
 *
 * <p>A check reads gigabytes, and a JSON parser would take longer over them than the run that wrote them. So this finds
 * the values by their quotes. No event has a character that needs escaping, so a row with an escape is rightly wrong.
 */
public final class RowHash {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final int FRACTION = "2020-01-01T00:00:00.".length();

    private final Map<String, Integer> places = new HashMap<>();
    private final List<Name> lastNames = new ArrayList<>();
    private final int[] starts;
    private final int[] ends;
    private final int validFrom;
    private final ByteBuffer text = ByteBuffer.allocate(1 << 20);
    private final MessageDigest md5;

    /** @param column its place in the hash, or -1 if it has none */
    private record Name(byte[] quoted, int column) {}

    RowHash(Shape shape) {
        Stream.of(List.of(shape.key()), shape.columns(), List.of("valid_from", "valid_to", "is_current"))
                .flatMap(List::stream)
                .forEach(column -> places.put(column, places.size()));
        starts = new int[places.size()];
        ends = new int[places.size()];
        validFrom = places.get("valid_from");
        try {
            md5 = MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has MD5", e);
        }
    }

    static String inSql(String columns) {
        return "('0x' || left(md5(concat_ws('|', " + columns + ")), 15))::BIGINT";
    }

    long of(byte[] row) {
        findValues(row);
        text.clear();
        for (int column = 0; column < starts.length; column++) {
            int length = ends[column] - starts[column];
            if (starts[column] == 0) {
                continue;
            }
            if (column == validFrom || column == validFrom + 1) {
                text.put(Long.toString(epochMillis(new String(row, starts[column], length, UTF_8)))
                        .getBytes(UTF_8));
            } else {
                text.put(row, starts[column], length);
            }
            text.put((byte) '|');
        }
        md5.update(text.array(), 0, Math.max(0, text.position() - 1));
        return ByteBuffer.wrap(md5.digest()).getLong() >>> 4;
    }

    /** The fields of an object inside the row count as the row's own, which opens the envelope of Flink SQL's log. */
    private void findValues(byte[] row) {
        Arrays.fill(starts, 0);
        int at = nextQuote(row, 0);
        for (int field = 0; at < row.length; field++) {
            Name name = nameAt(row, at, field);
            at += name.quoted().length;
            while (row[at] == ':' || row[at] == ' ') {
                at++;
            }
            boolean quoted = row[at] == '"';
            int start = quoted ? at + 1 : at;
            int end = quoted ? nextQuote(row, start) : endOfWord(row, start);
            if (name.column() >= 0 && (quoted || !Arrays.equals(row, start, end, NULL, 0, NULL.length))) {
                starts[name.column()] = start;
                ends[name.column()] = end;
            }
            at = nextQuote(row, end + 1);
        }
    }

    /** Nearly always it is the name that the last row had in this place. */
    private Name nameAt(byte[] row, int at, int field) {
        if (field < lastNames.size()) {
            byte[] last = lastNames.get(field).quoted();
            if (Arrays.equals(row, at, Math.min(row.length, at + last.length), last, 0, last.length)) {
                return lastNames.get(field);
            }
        }
        int end = nextQuote(row, at + 1);
        Name name = new Name(
                Arrays.copyOfRange(row, at, end + 1),
                places.getOrDefault(new String(row, at + 1, end - at - 1, UTF_8), -1));
        if (field < lastNames.size()) {
            lastNames.set(field, name);
        } else {
            lastNames.add(name);
        }
        return name;
    }

    private static int nextQuote(byte[] row, int from) {
        int at = from;
        while (at < row.length && row[at] != '"') {
            at++;
        }
        return at;
    }

    private static int endOfWord(byte[] row, int from) {
        int at = from;
        while (row[at] != ',' && row[at] != '}' && row[at] != '{') {
            at++;
        }
        return at;
    }

    /** Reads {@code 2020-01-01T00:00:00.5Z} with any fraction or none, many times faster than {@code Instant.parse}. */
    public static long epochMillis(String time) {
        long millis = LocalDateTime.of(
                        Integer.parseInt(time, 0, 4, 10),
                        Integer.parseInt(time, 5, 7, 10),
                        Integer.parseInt(time, 8, 10, 10),
                        Integer.parseInt(time, 11, 13, 10),
                        Integer.parseInt(time, 14, 16, 10),
                        Integer.parseInt(time, 17, 19, 10))
                .toEpochSecond(ZoneOffset.UTC);
        for (int i = FRACTION; i < FRACTION + 3; i++) {
            millis = millis * 10 + (i < time.length() - 1 ? time.charAt(i) - '0' : 0);
        }
        return millis;
    }
}
