package dev.retcon.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A hash of a row that Java and DuckDB both compute: 60 bits of the MD5 of its values, without the null ones and with
 * times in epoch milliseconds. One instance serves one thread.
 */
final class RowHash {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int FRACTION = "2020-01-01T00:00:00.".length();

    private final Map<String, Integer> places = new HashMap<>();
    private final String[] values;
    private final MessageDigest md5;

    RowHash(Shape shape) {
        Stream.of(List.of(shape.key()), shape.columns(), List.of("valid_from", "valid_to", "is_current"))
                .flatMap(List::stream)
                .forEach(column -> places.put(column, places.size()));
        values = new String[places.size()];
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
        Arrays.fill(values, null);
        try (JsonParser parser = JSON.createParser(row)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                int column = places.getOrDefault(name, -1);
                if (parser.nextToken() != JsonToken.VALUE_NULL && column >= 0) {
                    String text = parser.getText();
                    values[column] = name.startsWith("valid_") ? Long.toString(epochMillis(text)) : text;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        StringJoiner text = new StringJoiner("|");
        for (String value : values) {
            if (value != null) {
                text.add(value);
            }
        }
        return ByteBuffer.wrap(md5.digest(text.toString().getBytes(UTF_8))).getLong() >>> 4;
    }

    /** Reads {@code 2020-01-01T00:00:00.5Z} with any fraction or none, many times faster than {@code Instant.parse}. */
    static long epochMillis(String time) {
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
