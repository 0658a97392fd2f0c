package dev.retcon.input.value;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code java.time} pattern, read strictly and in English whatever the machine's locale. */
public final class TimePattern {
    private static final List<ChronoField> PARTS_OF_A_DAY = List.of(
            ChronoField.HOUR_OF_AMPM, ChronoField.AMPM_OF_DAY, ChronoField.HOUR_OF_DAY, ChronoField.MINUTE_OF_HOUR);

    /** Quoted text, or a year of two digits. */
    private static final Pattern SHORT_YEAR = Pattern.compile("'[^']*'|(?<![yu])(yy|uu)(?![yu])");

    private static final int FIRST_SHORT_YEAR = 1950;

    private final DateTimeFormatter formatter;

    public TimePattern(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int appended = 0;
        for (Matcher part = SHORT_YEAR.matcher(pattern); part.find(); ) {
            if (part.group(1) != null) {
                builder.appendPattern(pattern.substring(appended, part.start()))
                        .appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
                appended = part.end();
            }
        }
        // Strict reading refuses 30 February, and wants an era for the yyyy that everybody writes.
        formatter = builder.appendPattern(pattern.substring(appended))
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.US)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** Reads the forms that spell the month out, which cannot be taken two ways. */
    public static @Nullable ZonedDateTime parseNamedMonth(String text, ZoneId defaultZone) {
        for (TimePattern pattern : NamedMonths.PATTERNS) {
            ZonedDateTime time = pattern.parse(text, defaultZone);
            if (time != null) {
                return time;
            }
        }
        return null;
    }

    /** Null if the text does not fit, or leaves the time open, as an hour of 1 to 12 does without AM or PM. */
    @Nullable
    public ZonedDateTime parse(String text, ZoneId defaultZone) {
        try {
            TemporalAccessor parsed = formatter.parse(text);
            LocalDate date = date(parsed);
            LocalTime time = parsed.query(TemporalQueries.localTime());
            if (date == null || (time == null && PARTS_OF_A_DAY.stream().anyMatch(parsed::isSupported))) {
                return null;
            }
            ZoneId zone = requireNonNullElse(parsed.query(TemporalQueries.zone()), defaultZone);
            if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
                return Instant.from(parsed).atZone(zone);
            }
            return time == null ? date.atStartOfDay(zone) : ZonedDateTime.of(date, time, zone);
        } catch (DateTimeException | ArithmeticException misfit) {
            return null;
        }
    }

    /** A year, a quarter or a month alone is its first day. */
    private static @Nullable LocalDate date(TemporalAccessor parsed) {
        LocalDate date = parsed.query(TemporalQueries.localDate());
        if (date != null || !parsed.isSupported(ChronoField.YEAR) || parsed.isSupported(ChronoField.DAY_OF_MONTH)) {
            return date;
        }
        // A week without its day is no date, and must not pass for the first of January.
        if (parsed.isSupported(WeekFields.of(Locale.US).weekOfWeekBasedYear())) {
            return null;
        }
        LocalDate first = LocalDate.of(parsed.get(ChronoField.YEAR), 1, 1);
        for (TemporalField part : List.of(IsoFields.QUARTER_OF_YEAR, ChronoField.MONTH_OF_YEAR)) {
            if (parsed.isSupported(part)) {
                first = first.with(part, parsed.getLong(part));
            }
        }
        return first;
    }

    /** Built on first use: month names load locale data, which would slow every start. */
    private static final class NamedMonths {
        private static final String TIME = "[[,] h:mm[:ss] a][[,] H:mm[:ss]][ XX][ XXX][ O]";
        static final List<TimePattern> PATTERNS = Stream.of(
                        "[EEE, ]d MMM yyyy", "d MMMM yyyy", "d-MMM-yyyy", "MMM d[,] yyyy", "MMMM d[,] yyyy")
                .map(date -> new TimePattern(date + TIME))
                .toList();

        private NamedMonths() {}
    }
}
