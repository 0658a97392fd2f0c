package dev.retcon.sync;

import dev.retcon.config.ColumnType;
import dev.retcon.engine.model.Literal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import org.apache.commons.lang3.BooleanUtils;
import org.jspecify.annotations.Nullable;

/** Reads the values of rows as the types of their columns. A record from before an edit may hold another type. */
public final class TypedValues {
    private static final int TIMESTAMP_BYTES = "\"2025-01-01T00:00:00.000000Z\"".length();

    private TypedValues() {}

    /**
     * Gives a String, Long, BigDecimal or Boolean, a date as an Integer of days, and a timestamp as a Long of microseconds.
     * It never rounds.
     *
     * @return null if the value does not fit
     */
    public static @Nullable Object read(ColumnType type, Literal value) {
        try {
            return switch (type.kind()) {
                case STRING -> value.text();
                case JSON -> value.toString();
                case LONG -> Long.valueOf(value.text());
                case DECIMAL -> decimal(new BigDecimal(value.text()), type.digits());
                case BOOLEAN -> BooleanUtils.toBooleanObject(value.text());
                case DATE -> Math.toIntExact(LocalDate.parse(value.text()).toEpochDay());
                case TIMESTAMP -> micros(value.json());
            };
        } catch (NumberFormatException | ArithmeticException | DateTimeException misfit) {
            return null;
        }
    }

    private static @Nullable BigDecimal decimal(BigDecimal number, ColumnType.@Nullable Digits digits) {
        if (digits == null) {
            return number;
        }
        BigDecimal scaled = number.setScale(digits.scale(), RoundingMode.UNNECESSARY);
        return scaled.precision() <= digits.precision() ? scaled : null;
    }

    /** Rows spell every timestamp in one way. Reading its digits by their places is many times quicker than a formatter. */
    private static @Nullable Long micros(byte[] json) {
        if (json.length != TIMESTAMP_BYTES || json[11] != 'T' || json[27] != 'Z') {
            return null;
        }
        long seconds = LocalDate.of(number(json, 1, 5), number(json, 6, 8), number(json, 9, 11))
                .toEpochSecond(
                        LocalTime.of(number(json, 12, 14), number(json, 15, 17), number(json, 18, 20)), ZoneOffset.UTC);
        return seconds * 1_000_000 + number(json, 21, 27);
    }

    private static int number(byte[] digits, int start, int end) {
        int number = 0;
        for (int i = start; i < end; i++) {
            if (digits[i] < '0' || digits[i] > '9') {
                throw new NumberFormatException();
            }
            number = number * 10 + digits[i] - '0';
        }
        return number;
    }
}
