package dev.retcon.cli.print;

import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps text from being taken for a terminal's commands. */
public final class Escapes {
    private static final Pattern COMMAND = Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]|\\r(?!\\n)");

    private Escapes() {}

    /** The text on one line, with control characters and changes of writing direction spelled out. */
    public static String line(String text) {
        if (isPlainAscii(text)) {
            return text;
        }
        StringBuilder shown = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> {
                    if (isControl(c)) {
                        shown.append("\\u").append(HexFormat.of().toHexDigits(c));
                    } else {
                        shown.append(c);
                    }
                }
            }
        }
        return shown.toString();
    }

    /** Like {@link #line}, but line breaks stay. */
    public static String lines(String text) {
        String escaped = text.lines().map(Escapes::line).collect(Collectors.joining("\n"));
        return text.endsWith("\n") ? escaped + "\n" : escaped;
    }

    /** Spells out only what a terminal would obey, for text that is data. Tabs and line ends stay, and JSON stays equal. */
    static String commands(String text) {
        if (isPlainAscii(text)) {
            return text;
        }
        return COMMAND.matcher(text)
                .replaceAll(found ->
                        "\\\\u" + HexFormat.of().toHexDigits(found.group().charAt(0)));
    }

    /** At most so many characters, the last an ellipsis if any are left out. */
    static String shortened(String text, int characters) {
        if (text.length() <= characters || text.codePointCount(0, text.length()) <= characters) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, characters - 1)) + "…";
    }

    /** Most text is, and then each of its characters prints as itself, one column wide. */
    static boolean isPlainAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
                return false;
            }
        }
        return true;
    }

    private static boolean isControl(char c) {
        boolean breaksLineOrTurnsText = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
        return Character.isISOControl(c) || breaksLineOrTurnsText;
    }

    /** Each as by {@link #line}, one below the other. */
    static String lines(List<String> lines) {
        return lines.stream().map(Escapes::line).collect(Collectors.joining("\n"));
    }
}
