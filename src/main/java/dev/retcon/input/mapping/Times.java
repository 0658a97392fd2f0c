package dev.retcon.input.mapping;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Epoch;
import dev.retcon.input.value.IsoTime;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.Numbers;
import dev.retcon.input.value.TimePattern;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads numbers and text as points in time, by one input's unit, zone and pattern. */
public final class Times {
    private static final int LONGEST_TEXT = 200;
    private static final String OUT_OF_RANGE = "which is outside the years 1 to 9999";

    /** As Microsoft's serializers write a time. The count is in UTC, and the offset only says where it was written. */
    private static final Pattern MICROSOFT =
            Pattern.compile("\\\\?/Date\\((-?\\d{1,18})([+-](?:0\\d|1[0-7])[0-5]\\d)?\\)\\\\?/");

    private static final Pattern MONTH_DOT_DAY = Pattern.compile("M\\.d");

    /** Reads times where no input gives a unit, a zone or a pattern, as for what a user has typed. */
    static final Times DEFAULT = new Times(null, ZoneOffset.UTC, List.of());

    private final @Nullable TimeUnit unit;
    private final ZoneId zone;
    private final List<String> formats;
    private final List<TimePattern> patterns;

    Times(@Nullable TimeUnit unit, ZoneId zone, List<String> formats) {
        this.unit = unit;
        this.zone = zone;
        this.formats = formats;
        this.patterns = formats.stream().map(TimePattern::new).toList();
    }

    /**
     * Reads a time that a user typed, in the unit of the table's time type. Text without an offset is in UTC, as rows
     * are.
     *
     * @throws Refusal if it is not such a time
     */
    public static long parse(String text, Table table) {
        Leaf typed = Leaf.ofText(text);
        try {
            return table.timeType() == TimeType.NUMBER
                    ? whole(typed, text)
                    : Moment.of(DEFAULT.instant(typed, text, Reason.BAD_TIME), table.timeType(), ZoneOffset.UTC)
                            .time();
        } catch (BadRecord unreadable) {
            String wanted =
                    switch (table.timeType()) {
                        case NUMBER -> "a whole number";
                        case DATE -> "a date such as 2025-03-26";
                        case TIMESTAMP -> "a time such as 2025-03-26 or 2025-03-26T12:31:45Z";
                    };
            throw new Refusal(
                    BadRecord.show(text) + " is not a time of table " + table.name() + ". Give " + wanted + ".");
        }
    }

    /** The same for a time on the clock, whatever a table's times are. */
    public static Instant parseInstant(String text) {
        try {
            return DEFAULT.instant(Leaf.ofText(text), text, Reason.BAD_TIME);
        } catch (BadRecord unreadable) {
            throw new Refusal(
                    BadRecord.show(text) + " is not a time. Give one such as 2025-03-26 or 2025-03-26T12:31:45Z.");
        }
    }

    /** The same for the end of a span, which takes in all of the day or the second that it names. */
    public static Instant parseEnd(String text) {
        Instant start = parseInstant(text);
        if (text.matches(".*:\\d\\d\\.\\d.*|\\d{13,}")) {
            return start;
        }
        return start.plus(1, hasTimeOfDay(text) ? ChronoUnit.SECONDS : ChronoUnit.DAYS)
                .minusMillis(1);
    }

    public static boolean hasTimeOfDay(String text) {
        return text.contains(":") || text.matches("\\d{9,}");
    }

    /** What an input with this {@code time_format} makes of text that is no number: null where it is no time. */
    public static Function<String, @Nullable ZonedDateTime> reader(List<String> formats) {
        Times times = new Times(null, ZoneOffset.UTC, formats);
        return text -> {
            ZonedDateTime time = times.parseText(text);
            time = time != null ? time : times.parseRare(text.strip());
            return time != null && Epoch.isWritable(time.toEpochSecond()) ? time : null;
        };
    }

    /** A time of {@code time_type: number}. */
    static long whole(Node node, String field) {
        Leaf leaf = node instanceof Node.Counted counted ? counted.count() : Node.scalar(node);
        Leaf number = leaf == null ? null : Numbers.of(leaf);
        Long whole = number == null ? null : Numbers.toLong(number);
        if (whole == null) {
            throw BadRecord.inField(
                    Reason.BAD_TIME, field, node, "but time_type: number takes a whole number of 64 bits");
        }
        return whole;
    }

    boolean hasUnit() {
        return unit != null;
    }

    ZoneId zone() {
        return zone;
    }

    /** A change's time: without {@code time_unit}, a number's size gives its unit. */
    Instant instant(Node node, String field, Reason reason) {
        if (unit == null && patterns.isEmpty() && node instanceof Leaf leaf && leaf.isNumber()) {
            return bySize(leaf, node, field, reason);
        }
        return read(node, field, reason, true).toInstant();
    }

    /** A column's value. A birthday may lie anywhere, so a number's size says nothing of its unit. */
    ZonedDateTime columnValue(Node node, String field) {
        return read(node, field, Reason.BAD_VALUE, false);
    }

    /** The same, where a whole number that {@code time_format} does not read counts the days since 1970. */
    ZonedDateTime dayOrColumnValue(Node node, String field) {
        Long days = node instanceof Leaf leaf && leaf.isNumber() && parseText(leaf.text()) == null
                ? Numbers.toLong(leaf)
                : null;
        return days != null && Epoch.isWritable(TimeUnit.DAYS.toSeconds(days))
                ? LocalDate.ofEpochDay(days).atStartOfDay(ZoneOffset.UTC)
                : columnValue(node, field);
    }

    private ZonedDateTime read(Node node, String field, Reason reason, boolean guessUnit) {
        if (node instanceof Node.Counted counted && counted.instant() != null) {
            return counted.instant().atZone(ZoneOffset.UTC);
        }
        Leaf leaf = Node.scalar(node);
        if (leaf == null || leaf.literal().json().length > LONGEST_TEXT) {
            throw BadRecord.inField(reason, field, node, "which is not a time");
        }
        ZonedDateTime time = leaf.isNumber() && unit != null ? null : parseText(leaf.text());
        if (time != null) {
            if (!Epoch.isWritable(time.toEpochSecond())) {
                throw BadRecord.inField(reason, field, node, OUT_OF_RANGE);
            }
            return time;
        }
        Leaf number = Numbers.of(leaf);
        if (number != null) {
            return counted(number, node, field, reason, guessUnit).atZone(ZoneOffset.UTC);
        }
        time = parseRare(leaf.text().strip());
        if (time == null || !Epoch.isWritable(time.toEpochSecond())) {
            throw BadRecord.inField(reason, field, node, advice());
        }
        return time;
    }

    /** The patterns serve the time and every column, so ISO-8601 is still taken where none of them fits. */
    private @Nullable ZonedDateTime parseText(String text) {
        String stripped = text.strip();
        for (int i = 0; i < patterns.size(); i++) {
            ZonedDateTime time = patterns.get(i).parse(stripped, zone);
            if (time != null) {
                return time;
            }
        }
        return IsoTime.parse(stripped, zone);
    }

    private @Nullable ZonedDateTime parseRare(String text) {
        Matcher microsoft = MICROSOFT.matcher(text);
        if (microsoft.matches()) {
            return Instant.ofEpochMilli(Long.parseLong(microsoft.group(1)))
                    .atZone(ZoneOffset.of(requireNonNullElse(microsoft.group(2), "Z")));
        }
        // Where time_format puts the month first, 13.02.2025 is a slip and not a day in February.
        boolean monthFirst = formats.stream().anyMatch(MONTH_DOT_DAY.asPredicate());
        ZonedDateTime dotted = monthFirst ? null : IsoTime.parseDayFirst(text, zone);
        return dotted != null ? dotted : TimePattern.parseNamedMonth(text, zone);
    }

    private Instant counted(Leaf number, Node node, String field, Reason reason, boolean guessUnit) {
        if (unit != null) {
            Instant instant = Epoch.instant(number, unit);
            if (instant == null) {
                throw BadRecord.inField(reason, field, node, OUT_OF_RANGE + "; check time_unit");
            }
            return instant;
        }
        // With a pattern such as yyyyMMddHH, a number that does not fit it is a slip and not a count of seconds.
        if (formats.stream().anyMatch(format -> format.chars().allMatch(Character::isLetter))) {
            throw BadRecord.inField(reason, field, node, advice());
        }
        if (!guessUnit) {
            throw BadRecord.inField(reason, field, node, "a number of unknown unit; " + unitAdvice(number));
        }
        return bySize(number, node, field, reason);
    }

    private static Instant bySize(Leaf number, Node node, String field, Reason reason) {
        Instant instant = Epoch.bySize(number);
        if (instant == null) {
            throw BadRecord.inField(
                    reason, field, node, "which no unit puts between 1974 and 2200; " + unitAdvice(number));
        }
        return instant;
    }

    /** A unit would turn a count of days, or 20250105, into a time in 1970 without a word. */
    private static String unitAdvice(Leaf number) {
        int point = number.text().indexOf('.');
        return switch (point < 0 ? number.text().length() : point) {
            case 1, 2, 3, 4 ->
                "set time_unit to s, ms, us or ns, unless it is a season or revision (time_type: number)";
            case 5 -> "if it counts days, as spreadsheets do, send it as yyyy-mm-dd, and else set time_unit";
            default -> "set time_unit to s, ms, us or ns, or time_format if it spells a date";
        };
    }

    private String advice() {
        return formats.isEmpty()
                ? "which is not a time that can be read in just one way; send ISO-8601, or set time_format to a"
                        + " pattern such as dd/MM/yyyy or MM/dd/yyyy"
                : "which is not a whole and valid time in the time_format "
                        + formats.stream().map(BadRecord::show).collect(Collectors.joining(" or "));
    }
}
