package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** A table's {@code time_type}. It reads epoch milliseconds, ISO dates and ISO times with an offset, and no more. */
enum Scale {
    TIMESTAMP,
    DATE,
    NUMBER;

    private static final DateTimeFormatter MICROSECONDS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** A time as the table counts it, and as finely as the event gave it. */
    record Moment(long step, Instant exact) {
        boolean isAfter(Moment other) {
            return step != other.step ? step > other.step : exact.isAfter(other.exact);
        }
    }

    static Scale named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    Moment read(JsonNode time, ZoneId zone) {
        if (this == NUMBER) {
            return new Moment(Long.parseLong(time.asText()), Instant.EPOCH);
        }
        Instant exact = instant(time, zone);
        long step = this == DATE
                ? exact.atZone(zone).toLocalDate().toEpochDay()
                : exact.getEpochSecond() * 1_000_000 + exact.getNano() / 1_000;
        return new Moment(step, exact);
    }

    /** The step, with what is finer as a fraction, which is how an extract's rows of one key are put in order. */
    BigDecimal number(Moment moment) {
        Instant start = this == NUMBER
                ? Instant.EPOCH
                : Instant.EPOCH.plus(moment.step(), this == DATE ? ChronoUnit.DAYS : ChronoUnit.MICROS);
        return BigDecimal.valueOf(moment.step())
                .add(BigDecimal.valueOf(Duration.between(start, moment.exact()).toNanos(), 15));
    }

    /** The step of a time that a row holds. */
    long step(JsonNode written) {
        return read(written, ZoneOffset.UTC).step();
    }

    JsonNode write(long step) {
        return switch (this) {
            case NUMBER -> LongNode.valueOf(step);
            case DATE -> TextNode.valueOf(LocalDate.ofEpochDay(step).toString());
            case TIMESTAMP -> TextNode.valueOf(MICROSECONDS.format(Instant.EPOCH.plus(step, ChronoUnit.MICROS)));
        };
    }

    private static Instant instant(JsonNode time, ZoneId zone) {
        if (time.isNumber()) {
            return Instant.ofEpochMilli(time.asLong());
        }
        return time.asText().contains("T")
                ? OffsetDateTime.parse(time.asText()).toInstant()
                : LocalDate.parse(time.asText()).atStartOfDay(zone).toInstant();
    }
}
