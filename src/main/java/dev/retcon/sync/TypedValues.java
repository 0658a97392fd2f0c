package dev.retcon.sync;

import dev.retcon.config.ColumnType;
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
     * @param column one that is not null
     * @return null if the value does not fit
     */
    public static @Nullable Object read(ColumnType type, StagedRow row, int column) {
        try {
            return switch (type.kind()) {
                case STRING -> row.text(column);
                case JSON -> row.get(column).toString();
                case LONG -> Long.valueOf(row.text(column));
                case DECIMAL -> decimal(new BigDecimal(row.text(column)), type.digits());
                case BOOLEAN -> BooleanUtils.toBooleanObject(row.text(column));
                case DATE -> Math.toIntExact(LocalDate.parse(row.text(column)).toEpochDay());
                case TIMESTAMP -> micros(row.json(), row.start(column), row.end(column));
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
    private static @Nullable Long micros(byte[] json, int at, int end) {
        if (end - at != TIMESTAMP_BYTES || json[at + 11] != 'T' || json[at + 27] != 'Z') {
            return null;
        }
        LocalDate date = LocalDate.of(number(json, at + 1, 4), number(json, at + 6, 2), number(json, at + 9, 2));
        LocalTime time = LocalTime.of(number(json, at + 12, 2), number(json, at + 15, 2), number(json, at + 18, 2));
        return date.toEpochSecond(time, ZoneOffset.UTC) * 1_000_000 + number(json, at + 21, 6);
    }

    private static int number(byte[] digits, int start, int count) {
        int number = 0;
        for (int i = start; i < start + count; i++) {
            if (digits[i] < '0' || digits[i] > '9') {
                throw new NumberFormatException();
            }
            number = number * 10 + digits[i] - '0';
        }
        return number;
    }
}
