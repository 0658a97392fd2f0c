package dev.retcon.input.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Epoch;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.IsoTime;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import dev.retcon.input.value.UnavailableValue;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A logical type of Kafka Connect or Debezium whose JSON is not yet what a reader wants. */
@FunctionalInterface
interface LogicalType {
    String DECIMAL = "org.apache.kafka.connect.data.Decimal";

    /** A time that cannot be decoded, such as PostgreSQL's infinity, is passed on as it came. */
    Node decode(Node value, Fields schema, String field);

    static @Nullable LogicalType named(@Nullable String name, JsonReader json) {
        return switch (requireNonNullElse(name, "")) {
            case DECIMAL ->
                (value, schema, field) -> schema.get("parameters") instanceof Fields parameters
                        ? decimal(value, parameters.get("scale"), field)
                        : decimal(value, null, field);
            case "io.debezium.data.VariableScaleDecimal" ->
                (value, schema, field) -> value instanceof Fields parts
                        ? decimal(requireNonNullElse(parts.get("value"), Node.NULL), parts.get("scale"), field)
                        : value;
            case "org.apache.kafka.connect.data.Date", "io.debezium.time.Date" -> (value, schema, field) -> date(value);
            case "org.apache.kafka.connect.data.Timestamp" -> timestamp(TimeUnit.MILLISECONDS, false);
            case "io.debezium.time.Timestamp" -> timestamp(TimeUnit.MILLISECONDS, true);
            case "io.debezium.time.MicroTimestamp" -> timestamp(TimeUnit.MICROSECONDS, true);
            case "io.debezium.time.NanoTimestamp" -> timestamp(TimeUnit.NANOSECONDS, true);
            case "io.debezium.time.ZonedTimestamp" -> (value, schema, field) -> spelled(value, false);
            // It ends in Z, although its column has no zone.
            case "io.debezium.time.IsoTimestamp" -> (value, schema, field) -> spelled(value, true);
            case "org.apache.kafka.connect.data.Time", "io.debezium.time.Time" -> timeOfDay(TimeUnit.MILLISECONDS);
            case "io.debezium.time.MicroTime" -> timeOfDay(TimeUnit.MICROSECONDS);
            case "io.debezium.time.NanoTime" -> timeOfDay(TimeUnit.NANOSECONDS);
            case "io.debezium.data.Json" -> (value, schema, field) -> document(value, json);
            default -> null;
        };
    }

    /** A database spells one document differently in its snapshot and in its log. It stays text, in one spelling. */
    private static Node document(Node value, JsonReader json) {
        if (!(value instanceof Leaf text && text.isText()) || UnavailableValue.matches(value)) {
            return value;
        }
        try {
            return Leaf.ofText(
                    CanonicalJson.of(json.read(text.text().getBytes(UTF_8))).toString());
        } catch (BadRecord hasNoOneSpelling) {
            return value;
        }
    }

    /** Text is the base64 of the unscaled value. With {@code decimal.format=NUMERIC} it is a number already. */
    private static Node decimal(Node value, @Nullable Node scale, String field) {
        if (!(value instanceof Leaf base64 && base64.isText()) || UnavailableValue.matches(value)) {
            return value;
        }
        Leaf number = scale instanceof Leaf leaf ? Numbers.of(leaf) : null;
        Long places = number == null ? null : Numbers.toLong(number);
        if (places == null) {
            throw BadRecord.inField(
                    Reason.BAD_VALUE, field, value, "a decimal whose scale is " + BadRecord.show(scale));
        }
        String plain = null;
        try {
            byte[] unscaled = Base64.getDecoder().decode(base64.text());
            if (unscaled.length <= Limits.DIGITS) {
                plain = Numbers.plain(new BigInteger(unscaled) + "e" + -places);
            }
        } catch (IllegalArgumentException notBase64) {
            throw BadRecord.inField(Reason.BAD_VALUE, field, value, "but its schema says it is a decimal in base64");
        }
        if (plain == null) {
            throw Numbers.tooLong(field, BadRecord.show(value));
        }
        return Leaf.ofJson(plain);
    }

    private static Node date(Node value) {
        Long day = whole(value);
        if (value instanceof Leaf count && day != null && Epoch.isWritable(TimeUnit.DAYS.toSeconds(day))) {
            return new Node.Counted(Leaf.ofText(LocalDate.ofEpochDay(day).toString()), count, null);
        }
        return value;
    }

    static LogicalType timestamp(TimeUnit unit, boolean isWallClock) {
        return (value, schema, field) -> {
            if (value instanceof Leaf count && count.isNumber()) {
                Instant instant = Epoch.instant(count, unit);
                return instant == null ? value : new Node.Counted(Epoch.spell(instant), count, instant, isWallClock);
            }
            return value;
        };
    }

    private static Node spelled(Node value, boolean isWallClock) {
        if (value instanceof Leaf text) {
            ZonedDateTime time = IsoTime.parse(text.text(), ZoneOffset.UTC);
            if (time != null && Epoch.isWritable(time.toInstant())) {
                return new Node.Counted(Epoch.spell(time.toInstant()), text, time.toInstant(), isWallClock);
            }
        }
        return value;
    }

    /** MySQL's TIME is also a duration, so it can be negative or pass 24 hours. */
    private static LogicalType timeOfDay(TimeUnit unit) {
        return (value, schema, field) -> {
            Long count = whole(value);
            if (!(value instanceof Leaf sent) || count == null) {
                return value;
            }
            Duration length = Duration.of(count, unit.toChronoUnit()).abs();
            String clock = String.format(
                    Locale.ROOT,
                    "%02d:%02d:%02d.%06d",
                    length.toHours(),
                    length.toMinutesPart(),
                    length.toSecondsPart(),
                    length.toNanosPart() / 1_000);
            return new Node.Counted(Leaf.ofText(count < 0 ? '-' + clock : clock), sent, null);
        };
    }

    private static @Nullable Long whole(Node value) {
        return value instanceof Leaf leaf && leaf.isNumber() ? Numbers.toLong(leaf) : null;
    }
}
