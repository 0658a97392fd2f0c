package dev.retcon.config.file;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Input;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How single values are spelled in a job file. Each method returns null for text that it cannot read. */
public final class Values {
    private static final int MOST_DIGITS = 1000;
    private static final Duration LONGEST = Duration.ofDays(10_000L * 365);
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?([a-z]+)");
    private static final Pattern DECIMAL = Pattern.compile("decimal ?\\( *(\\d{1,4}) *(?:, *(\\d{1,4}) *)?\\)");
    private static final DateTimeFormatter MOMENT = new DateTimeFormatterBuilder()
            .appendPattern("uuuu-MM-dd[['T'][ ]")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[ ]['UTC'][XXX][X]]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private Values() {}

    static @Nullable Boolean flag(String text) {
        return switch (word(text)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> null;
        };
    }

    public static @Nullable Duration duration(String text) {
        Matcher parts = DURATION.matcher(word(text));
        if (!parts.matches()) {
            return null;
        }
        ChronoUnit unit =
                switch (parts.group(2)) {
                    case "ms" -> ChronoUnit.MILLIS;
                    case "s", "sec", "second", "seconds" -> ChronoUnit.SECONDS;
                    case "m", "min", "minute", "minutes" -> ChronoUnit.MINUTES;
                    case "h", "hour", "hours" -> ChronoUnit.HOURS;
                    case "d", "day", "days" -> ChronoUnit.DAYS;
                    default -> null;
                };
        Duration duration = unit == null ? null : Duration.of(Long.parseLong(parts.group(1)), unit);
        return duration == null || duration.compareTo(LONGEST) > 0 ? null : duration;
    }

    static Input.@Nullable Span span(String text, TimeType type) {
        if (type == TimeType.NUMBER) {
            return word(text).matches("\\d{1,18}") ? new Input.Span(Duration.ZERO, Long.parseLong(word(text))) : null;
        }
        Duration duration = duration(text);
        return duration == null ? null : new Input.Span(duration, 0);
    }

    static @Nullable TimeUnit timeUnit(String text) {
        return switch (word(text)) {
            case "s", "seconds" -> TimeUnit.SECONDS;
            case "ms", "milliseconds" -> TimeUnit.MILLISECONDS;
            case "us", "microseconds" -> TimeUnit.MICROSECONDS;
            case "ns", "nanoseconds" -> TimeUnit.NANOSECONDS;
            default -> null;
        };
    }

    static @Nullable Integer byteCount(String text) {
        String digits = text.strip().replaceAll("[,_](?=\\d{3})", "");
        return digits.matches("[1-9]\\d{0,8}") ? Integer.valueOf(digits) : null;
    }

    static @Nullable ZoneId zone(String text) {
        try {
            return word(text).equals("utc") ? ZoneOffset.UTC : ZoneId.of(text.strip());
        } catch (DateTimeException e) {
            return null;
        }
    }

    public static @Nullable String timePattern(String text) {
        // Y and D are the week's year and the day of the year: valid letters, but a slip where a month is named.
        String letters = text.replaceAll("'[^']*'", "");
        if (text.isBlank() || (letters.contains("M") && (letters.contains("Y") || letters.contains("D")))) {
            return null;
        }
        try {
            new DateTimeFormatterBuilder().appendPattern(text);
            return letters.contains("%") ? null : text;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    static @Nullable ColumnType columnType(String text) {
        Matcher decimal = DECIMAL.matcher(word(text));
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
            return precision >= Math.max(1, scale) && precision <= MOST_DIGITS
                    ? new ColumnType(ColumnType.Kind.DECIMAL, new ColumnType.Digits(precision, scale))
                    : null;
        }
        return Arrays.stream(ColumnType.Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(text.strip()))
                .map(kind -> new ColumnType(kind, null))
                .findFirst()
                .orElse(null);
    }

    /** A time in the unit of {@code type}. Without an offset it is in UTC. */
    static @Nullable Long time(String text, TimeType type) {
        try {
            if (type == TimeType.NUMBER) {
                return Long.valueOf(text.strip());
            }
            OffsetDateTime time = OffsetDateTime.parse(text.strip(), MOMENT);
            return Moment.of(time.toInstant(), type, time.getOffset()).time();
        } catch (DateTimeException | NumberFormatException e) {
            return null;
        }
    }

    private static String word(String text) {
        return text.strip().toLowerCase(Locale.ROOT);
    }
}
