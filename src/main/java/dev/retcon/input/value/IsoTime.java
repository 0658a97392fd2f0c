package dev.retcon.input.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads ISO-8601 and its kin: a space for the {@code T}, slashes or dots in the date, no seconds, AM and PM, a zone by
 * its name. The pattern only splits the text, and {@code java.time} judges the parts. One formatter cannot take them all.
 */
public final class IsoTime {
    private static final Pattern YEAR_FIRST = Pattern.compile("""
            (\\d{4}) (?: ([-/.]) (\\d\\d?) \\2 (\\d\\d?) | (\\d\\d) (\\d\\d) (?!$) )     # 8 digits alone may be a count
            (?: [T\\ ] (\\d\\d?+) (?: :? (\\d\\d) (?: :? (\\d\\d) (?: [.,] (\\d{1,9}) \\d*+ )? )? )?
                \\ ? (?: ([AP]M) (?![a-z]{2}) \\ ? )? )?
            (?: ( Z | (?:UTC|GMT)? [-+] [\\d:]++ | UTC | GMT ) (?: \\[ .* ] | \\ UTC )?   # Java and Go add a name
              | ( [a-z]++ / .++ ) )?                                                    # CST stands for several zones
            """, Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    private static final Pattern DAY_FIRST = Pattern.compile("(\\d\\d?)\\.(\\d\\d?)\\.(\\d{4})(?:,?( .*))?");

    private IsoTime() {}

    /** Null if the text has another form, or names a day or time that does not exist. */
    public static @Nullable ZonedDateTime parse(String text, ZoneId defaultZone) {
        ZonedDateTime usual = UsualTime.parse(text, defaultZone);
        return usual != null ? usual : parseByPattern(text, defaultZone);
    }

    static @Nullable ZonedDateTime parseByPattern(String text, ZoneId defaultZone) {
        Matcher parts = YEAR_FIRST.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        try {
            int month = parts.start(2) < 0 ? 5 : 3;
            LocalDate date = LocalDate.of(number(parts, 1), number(parts, month), number(parts, month + 1));
            String zone =
                    parts.start(12) < 0 ? parts.group(13) : parts.group(12).toUpperCase(Locale.ROOT);
            return timeOn(date, parts).atZone(zone == null ? defaultZone : ZoneId.of(zone));
        } catch (DateTimeException impossible) {
            return null;
        }
    }

    /** The same for {@code 20.02.2025}: wherever dates have dots, the day comes first. */
    public static @Nullable ZonedDateTime parseDayFirst(String text, ZoneId defaultZone) {
        Matcher parts = DAY_FIRST.matcher(text);
        return parts.matches() ? parse(parts.replaceFirst("$3-$2-$1$4"), defaultZone) : null;
    }

    private static LocalDateTime timeOn(LocalDate date, Matcher parts) {
        int hour = number(parts, 7);
        int minute = number(parts, 8);
        int second = number(parts, 9);
        int nanos = parts.start(10) < 0 ? 0 : Integer.parseInt((parts.group(10) + "00000000").substring(0, 9));
        if (parts.start(11) >= 0) {
            hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
                    + (parts.group(11).equalsIgnoreCase("PM") ? 12 : 0);
        }
        if (hour == 24 && minute + second + nanos == 0) {
            return date.plusDays(1).atStartOfDay();
        }
        boolean leapSecond = minute == 59 && second == 60;
        return date.atTime(hour, minute, leapSecond ? 59 : second, nanos);
    }

    private static int number(Matcher parts, int group) {
        return parts.start(group) < 0 ? 0 : Integer.parseInt(parts.group(group));
    }
}
