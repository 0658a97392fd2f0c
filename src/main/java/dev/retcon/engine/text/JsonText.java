package dev.retcon.engine.text;

import java.util.HexFormat;

/**
 * The one spelling of a JSON string: only quotes, backslashes and control characters are escaped, the last by their
 * short form or else in lower-case hex. Keys in state and every {@code version_id} depend on it.
 */
public final class JsonText {
    private static final String SHORT_ESCAPED = "\"\\\b\f\n\r\t";
    private static final String SHORT_ESCAPES = "\"\\bfnrt";

    private JsonText() {}

    public static String quote(String text) {
        int plain = 0;
        while (plain < text.length() && !needsEscape(text.charAt(plain))) {
            plain++;
        }
        if (plain == text.length()) {
            return '"' + text + '"';
        }
        StringBuilder json = new StringBuilder(text.length() + 16).append('"').append(text, 0, plain);
        for (int i = plain; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!needsEscape(c)) {
                json.append(c);
            } else if (SHORT_ESCAPED.indexOf(c) >= 0) {
                json.append('\\').append(SHORT_ESCAPES.charAt(SHORT_ESCAPED.indexOf(c)));
            } else {
                json.append("\\u").append(HexFormat.of().toHexDigits(c));
            }
        }
        return json.append('"').toString();
    }

    private static boolean needsEscape(char c) {
        return c < ' ' || c == '"' || c == '\\';
    }
}
