package dev.retcon.input.files;

import dev.retcon.input.files.Lines.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * Tells a line of JSON Lines that was cut short from the first line of a value that goes on. Both leave a bracket open,
 * and either may be broken besides, so a parser cannot tell. The layout of the next lines can.
 *
 * <p>In doubt the value goes on. At worst that ends the file with a message, where the other mistake would take a nested
 * object for a record.
 */
final class OpenBrackets {
    private static final int MOST_LINES = 1_000;

    private final int indent;
    private int depth;
    private String previous;

    private OpenBrackets(String line) {
        indent = indentOf(line);
        depth = balance(line);
        previous = line.strip();
    }

    /** Whether the line starts a value of several lines. The lines after it stay to be read. */
    static boolean goOn(String line, Lines lines) throws IOException {
        OpenBrackets open = new OpenBrackets(line);
        List<Line> ahead = new ArrayList<>();
        boolean goOn = open.depth > 0 && open.follow(lines, ahead);
        lines.putBack(ahead);
        return goOn;
    }

    private boolean follow(Lines lines, List<Line> ahead) throws IOException {
        boolean onlyBrackets = StringUtils.containsOnly(previous, "[{ \t");
        long length = 0;
        while (ahead.size() < MOST_LINES && length < Lines.MAX_RECORD_BYTES) {
            Line line = lines.next();
            if (line == null) {
                return false;
            }
            ahead.add(line);
            length += line.text().length();
            String text = line.text().strip();
            if (text.isEmpty()) {
                continue;
            }
            boolean opens = StringUtils.indexOfAny(text, "{[") == 0;
            if (indentOf(line.text()) > indent && (opens || text.startsWith("\""))) {
                return true;
            }
            // Inside a value, a bracket opens only after one of these.
            if (opens && ":[,".indexOf(previous.charAt(previous.length() - 1)) < 0) {
                return false;
            }
            depth += balance(text);
            if (depth <= 0 || onlyBrackets || (opens && text.endsWith(",") && balance(text) == 0)) {
                return true;
            }
            previous = text;
        }
        return true;
    }

    private static int indentOf(String line) {
        return line.length() - line.stripLeading().length();
    }

    /** The brackets that a line opens, less those that it closes. A string ends with its line. */
    private static int balance(String line) {
        int balance = 0;
        boolean quoted = false;
        boolean escaped = false;
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (quoted) {
                quoted = escaped || c != '"';
                escaped = !escaped && c == '\\';
            } else if (c == '"') {
                quoted = true;
            } else if (c == '{' || c == '[') {
                balance++;
            } else if (c == '}' || c == ']') {
                balance--;
            }
        }
        return balance;
    }
}
