package dev.retcon.init;

import dev.retcon.input.mapping.Times;
import dev.retcon.input.value.Epoch;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Numbers;
import dev.retcon.input.value.TimePattern;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Whether the values of one field are times, and which {@code time_format} they need. */
final class TimeSample {
    /** A date that starts with its day or its month, perhaps with a time of day. */
    private static final Pattern EITHER_ORDER = Pattern.compile(
            "(?i)(?:\\d\\d?([/.-])\\d\\d?\\1\\d{4}|\\d\\d?(/)\\d\\d?/\\d\\d|\\d\\d(\\.)\\d\\d\\.\\d\\d)(?:(,? )\\d\\d?:\\d\\d(:\\d\\d)?(?:( ?)[AP]M)?)?");

    private static final int LONGEST = 100;
    private static final int NANOS_PER_MICRO = 1_000;

    private final Function<String, @Nullable ZonedDateTime> reader;
    private final boolean hasFormats;
    private final Map<String, TimePattern> patterns = new HashMap<>();

    /** The patterns that the values need if the day, or the month, comes first. An order that a value rules out is removed. */
    private final Map<Order, Set<String>> needed =
            new EnumMap<>(Map.of(Order.DAY_FIRST, new TreeSet<>(), Order.MONTH_FIRST, new TreeSet<>()));

    private boolean spelled = true;
    private boolean counted = true;
    private boolean hasTimeOfDay;
    private boolean hasNanos;
    private boolean lacksZone;
    private Instant latest = Instant.MIN;

    /** Which of day and month a date starts with. */
    enum Order {
        DAY_FIRST,
        MONTH_FIRST
    }

    TimeSample(List<String> formats) {
        reader = Times.reader(formats);
        hasFormats = !formats.isEmpty();
    }

    void see(Leaf value) {
        if (counted) {
            Leaf number = Numbers.of(value);
            Instant instant = number == null ? null : Epoch.bySize(number);
            counted = instant != null;
            latest = instant == null ? Instant.MIN : ObjectUtils.max(latest, instant);
        }
        if (spelled) {
            spelled = value.literal().json().length <= LONGEST
                    && isSpelled(value.text().strip());
        }
    }

    private boolean isSpelled(String text) {
        ZonedDateTime time = reader.apply(text);
        if (time == null && !hasFormats) {
            time = inEitherOrder(text);
        }
        if (time == null) {
            return false;
        }
        hasTimeOfDay |= text.indexOf(':') >= 0 || !time.toLocalTime().equals(LocalTime.MIDNIGHT);
        hasNanos |= time.getNano() % NANOS_PER_MICRO != 0;
        lacksZone |= hasTimeOfDay
                && Character.isDigit(text.charAt(text.length() - 1))
                && text.indexOf('+') < 0
                && text.lastIndexOf('-') < text.indexOf(':');
        latest = ObjectUtils.max(latest, time.toInstant());
        return true;
    }

    /** Gives the earlier of the two readings, so that a date is not taken for one in the future. */
    private @Nullable ZonedDateTime inEitherOrder(String text) {
        Matcher shape = EITHER_ORDER.matcher(text);
        ZonedDateTime earliest = null;
        for (Order order : shape.matches() ? List.copyOf(needed.keySet()) : List.<Order>of()) {
            String pattern = pattern(shape, order);
            ZonedDateTime time =
                    patterns.computeIfAbsent(pattern, TimePattern::new).parse(text, ZoneOffset.UTC);
            if (time == null) {
                needed.remove(order);
            } else {
                Objects.requireNonNull(needed.get(order)).add(pattern);
                earliest = earliest == null || time.isBefore(earliest) ? time : earliest;
            }
        }
        return earliest;
    }

    private static String pattern(Matcher shape, Order order) {
        String gap = ObjectUtils.firstNonNull(shape.group(1), shape.group(2), shape.group(3));
        String date = (order == Order.DAY_FIRST ? "d" + gap + "M" : "M" + gap + "d")
                + gap
                + (shape.group(1) == null ? "yy" : "yyyy");
        if (shape.group(4) == null) {
            return date;
        }
        String minutes = shape.group(5) == null ? ":mm" : ":mm:ss";
        return date + shape.group(4) + (shape.group(6) == null ? "H" + minutes : "h" + minutes + shape.group(6) + "a");
    }

    /** Whether each value is a time in words or digits, if the input has what {@link #formats} gives. */
    boolean isSpelled() {
        return spelled;
    }

    /** Whether each value is a number whose size fits a count since 1970. */
    boolean isCounted() {
        return counted;
    }

    /** Null if a value rules this order out. */
    @Nullable
    Set<String> formats(Order order) {
        return needed.get(order);
    }

    boolean needsFormat() {
        return spelled && needed.values().stream().anyMatch(formats -> !formats.isEmpty());
    }

    boolean hasTimeOfDay() {
        return hasTimeOfDay;
    }

    /** Whether a column, which keeps microseconds, would lose digits. */
    boolean hasNanos() {
        return hasNanos;
    }

    boolean lacksZone() {
        return spelled && lacksZone;
    }

    Instant latest() {
        return latest;
    }
}
