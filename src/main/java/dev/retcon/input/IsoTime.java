package dev.retcon.input;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads ISO-8601 and the kin that also put the year first: a space for the {@code T}, slashes or dots in the date, no
 * seconds, {@code +0000}, {@code UTC}. One pass by hand takes them all, at a fraction of the cost of one formatter.
 */
final class IsoTime {
    private static final int NANO_DIGITS = 9;

    private static final Pattern DAY_FIRST = Pattern.compile("(\\d\\d?)\\.(\\d\\d?)\\.(\\d{4})(?:,?( .*))?");

    private final String text;
    private int at;
    private boolean failed;

    private IsoTime(String text) {
        this.text = text;
    }

    /** Null if the text has another form, or names a day or time that does not exist. */
    static @Nullable ZonedDateTime parse(String text, ZoneId defaultZone) {
        try {
            return new IsoTime(text).dateTime(defaultZone);
        } catch (DateTimeException impossible) {
            return null;
        }
    }

    /** The same for {@code 20.02.2025}: wherever dates have dots, the day comes first. */
    static @Nullable ZonedDateTime parseDayFirst(String text, ZoneId defaultZone) {
        Matcher parts = DAY_FIRST.matcher(text);
        return parts.matches() ? parse(parts.replaceFirst("$3-$2-$1$4"), defaultZone) : null;
    }

    private @Nullable ZonedDateTime dateTime(ZoneId defaultZone) {
        int year = digits(4, 4);
        char separator = peek();
        boolean separated = skip('-') || skip('/') || skip('.');
        int month = digits(separated ? 1 : 2, 2);
        failed |= separated && !skip(separator);
        int day = digits(separated ? 1 : 2, 2);
        if (failed) {
            return null;
        }
        LocalDate date = LocalDate.of(year, month, day);
        if (at == text.length()) {
            // Eight digits alone could as well be a count of seconds.
            return separated ? date.atStartOfDay(defaultZone) : null;
        }
        LocalDateTime time = skip('T') || skip(' ') || skip('t') ? timeOn(date) : date.atStartOfDay();
        ZoneId zone = zone(defaultZone);
        return failed || at < text.length() ? null : time.atZone(zone);
    }

    private LocalDateTime timeOn(LocalDate date) {
        int hour = digits(1, 2);
        int minute = nextPart();
        int beforeSeconds = at;
        int second = nextPart();
        int nanos = at > beforeSeconds && (skip('.') || skip(',')) ? fraction() : 0;
        skip(' ');
        boolean afternoon = skip("PM");
        if (afternoon || (!text.startsWith("America/", at) && skip("AM"))) {
            failed |= hour < 1 || hour > 12;
            hour = hour % 12 + (afternoon ? 12 : 0);
            skip(' ');
        }
        if (hour == 24 && minute == 0 && second == 0 && nanos == 0) {
            return date.plusDays(1).atStartOfDay();
        }
        boolean leapSecond = minute == 59 && second == 60;
        return date.atTime(hour, minute, leapSecond ? 59 : second, nanos);
    }

    /** Minutes or seconds, with or without a colon; 0 if they are left out. */
    private int nextPart() {
        return skip(':') || isDigit(peek()) ? digits(2, 2) : 0;
    }

    private int fraction() {
        int start = at;
        int nanos = digits(1, NANO_DIGITS);
        for (int place = at - start; place < NANO_DIGITS; place++) {
            nanos *= 10;
        }
        while (isDigit(peek())) {
            at++;
        }
        return nanos;
    }

    private ZoneId zone(ZoneId defaultZone) {
        ZoneId zone = skip('Z') || skip('z') || skip("UTC") || skip("GMT") ? ZoneOffset.UTC : null;
        int sign = peek() == '-' ? -1 : 1;
        if (skip('+') || skip('-')) {
            int hours = digits(2, 2);
            int minutes = nextPart();
            zone = ZoneOffset.ofHoursMinutesSeconds(sign * hours, sign * minutes, sign * nextPart());
        }
        if (zone == null) {
            return text.indexOf('/', at) < 0 ? defaultZone : region();
        }
        // Java and Go add the zone's name, which says nothing that the offset has not.
        if (peek() == '[' && text.endsWith("]")) {
            at = text.length();
        }
        skip(" UTC");
        return zone;
    }

    /** A name such as Europe/Paris. An abbreviation such as CST stands for several zones, and is not read. */
    private ZoneId region() {
        String name = text.substring(at);
        at = text.length();
        return ZoneId.of(name);
    }

    private int digits(int least, int most) {
        int start = at;
        int value = 0;
        while (at - start < most && isDigit(peek())) {
            value = value * 10 + (text.charAt(at++) - '0');
        }
        failed |= at - start < least;
        return value;
    }

    private char peek() {
        return at < text.length() ? text.charAt(at) : '\0';
    }

    private boolean skip(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    private boolean skip(String word) {
        boolean found = text.regionMatches(true, at, word, 0, word.length());
        at += found ? word.length() : 0;
        return found;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
