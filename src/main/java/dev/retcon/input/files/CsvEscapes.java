package dev.retcon.input.files;

import java.util.regex.Pattern;

/**
 * Hides escaped characters from the parser, which knows only doubled quotes. An escape before any other character
 * stays, so {@code \N} is still a spelling of null.
 */
final class CsvEscapes {
    /** Stand-ins are halves of surrogate pairs, which no decoded text has on their own. */
    private static final int FIRST_MASK = 0xDC01;

    private final String escapable;
    private final Pattern escaped;

    CsvEscapes(char escape, char separator) {
        escapable = "\r\n\"" + separator + escape;
        escaped = Pattern.compile(Pattern.quote(String.valueOf(escape)) + "([" + Pattern.quote(escapable) + "])");
    }

    String mask(String line) {
        return escaped.matcher(line)
                .replaceAll(pair -> Character.toString(FIRST_MASK + escapable.indexOf(pair.group(1))));
    }

    String unmask(String cell) {
        StringBuilder text = new StringBuilder(cell.length());
        cell.codePoints()
                .forEach(c -> text.appendCodePoint(
                        c >= FIRST_MASK && c < FIRST_MASK + escapable.length() ? escapable.charAt(c - FIRST_MASK) : c));
        return text.toString();
    }

    /** Whether masked text ends in an escaped line break, so that its row goes on. */
    static boolean goesOn(StringBuilder masked) {
        int last = masked.isEmpty() ? 0 : masked.codePointBefore(masked.length());
        return last == FIRST_MASK || last == FIRST_MASK + 1;
    }
}
