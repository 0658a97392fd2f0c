package dev.retcon.input.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * Reads the few forms in which nearly all times come, at a tenth of the cost of {@link IsoTime}'s pattern: {@code 2025-03-26},
 * and that with {@code T12:31:45}, a fraction and {@code Z} or an offset. Their parts lie at fixed places.
 */
final class UsualTime {
    private static final String DATE = "0000-00-00";
    private static final String TIME = "00:00:00";
    private static final int TIME_AT = DATE.length() + 1;
    private static final int FRACTION_AT = TIME_AT + TIME.length();

    private UsualTime() {}

    /** Null for all that the pattern has to judge, such as a leap second. */
    static @Nullable ZonedDateTime parse(String text, ZoneId defaultZone) {
        if (!fits(text, 0, DATE)) {
            return null;
        }
        try {
            LocalDate date = LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8));
            return text.length() == DATE.length()
                    ? date.atStartOfDay().atZone(defaultZone)
                    : timeOn(date, text, defaultZone);
        } catch (DateTimeException unusual) {
            return null;
        }
    }

    private static @Nullable ZonedDateTime timeOn(LocalDate date, String text, ZoneId defaultZone) {
        if ("T ".indexOf(text.charAt(DATE.length())) < 0 || !fits(text, TIME_AT, TIME)) {
            return null;
        }
        int at = FRACTION_AT;
        int nanos = 0;
        if (fits(text, at, ".0")) {
            int worth = 100_000_000;
            for (at++; at < text.length() && isDigit(text.charAt(at)); at++) {
                nanos += worth * (text.charAt(at) - '0');
                worth /= 10;
            }
        }
        ZoneId zone = at == text.length() ? defaultZone : offset(text, at);
        return zone == null
                ? null
                : date.atTime(pair(text, TIME_AT), pair(text, TIME_AT + 3), pair(text, TIME_AT + 6), nanos)
                        .atZone(zone);
    }

    private static @Nullable ZoneOffset offset(String text, int at) {
        char first = text.charAt(at);
        if (first == 'Z' && at + 1 == text.length()) {
            return ZoneOffset.UTC;
        }
        return first == '+' || first == '-' ? ZoneOffset.of(text.substring(at)) : null;
    }

    /** In the form, a zero stands for any digit. */
    private static boolean fits(String text, int at, String form) {
        boolean fits = text.length() >= at + form.length();
        for (int i = 0; fits && i < form.length(); i++) {
            char found = text.charAt(at + i);
            fits = form.charAt(i) == '0' ? isDigit(found) : found == form.charAt(i);
        }
        return fits;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static int pair(String text, int at) {
        return 10 * (text.charAt(at) - '0') + (text.charAt(at + 1) - '0');
    }
}
