package dev.retcon.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.text.JsonText;
import dev.retcon.output.Cells;
import java.util.Arrays;
import java.util.Collection;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for records in plain JSON, which would otherwise take most of a sync's time to parse. It expects a record as
 * Retcon writes it: without spaces, and with declared columns in their order. It leaves any other record to the output's
 * codec, and so one with an escape, an array or an object.
 */
final class PlainRows {
    private static final int UNUSUAL = -1;
    private static final byte[] NULL = Cells.NULL.json();
    private static final byte[] TRUE = "true".getBytes(UTF_8);
    private static final byte[] FALSE = "false".getBytes(UTF_8);

    /** By byte, whether it is ASCII that stands for itself in a text. */
    private static final boolean[] IS_PLAIN_ASCII = new boolean[256];

    static {
        IntStream.range(' ', 128).forEach(each -> IS_PLAIN_ASCII[each] = each != '"' && each != '\\');
    }

    /** What comes before each column's value, such as <code>{"id":</code> or <code>,"email":</code>. */
    private final byte[][] names;

    PlainRows(Collection<String> columns) {
        names = columns.stream()
                .map(column -> ("," + JsonText.quote(column) + ":").getBytes(UTF_8))
                .toArray(byte[][]::new);
        names[0][0] = '{';
    }

    /** Null if the record is not as expected. */
    @Nullable
    StagedRow read(byte[] json) {
        int last = json.length - 1;
        if (last < 1 || json[last] != '}' || !startsWith(json, 0, names[0])) {
            return null;
        }
        int[] bounds = new int[2 * names.length];
        int at = 0;
        for (int column = 0; column < names.length; column++) {
            if (startsWith(json, at, names[column])) {
                int start = at + names[column].length;
                at = endOfValue(json, start);
                if (at == UNUSUAL) {
                    return null;
                }
                bounds[2 * column] = json[start] == NULL[0] ? at : start;
                bounds[2 * column + 1] = at;
            }
        }
        return at == last ? new StagedRow(json, bounds, true, null) : null;
    }

    /** The record ends in a brace, so only the scan of a text has to watch for its end. */
    private static int endOfValue(byte[] json, int start) {
        return switch (json[start]) {
            case '"' -> endOfText(json, start);
            case 'n' -> endOfWord(json, start, NULL);
            case 't' -> endOfWord(json, start, TRUE);
            case 'f' -> endOfWord(json, start, FALSE);
            case '-' -> endOfNumber(json, start + 1);
            default -> endOfNumber(json, start);
        };
    }

    private static int endOfText(byte[] json, int start) {
        int at = start + 1;
        while (at < json.length && IS_PLAIN_ASCII[json[at] & 0xFF]) {
            at++;
        }
        return at < json.length && json[at] == '"' ? at + 1 : endOfOtherText(json, start, at);
    }

    /** Goes on where a text has its first byte that is no plain ASCII. */
    private static int endOfOtherText(byte[] json, int start, int first) {
        int at = first;
        while (at < json.length && (json[at] < 0 || IS_PLAIN_ASCII[json[at]])) {
            at++;
        }
        // Decoding puts the replacement character where bytes are no UTF-8.
        boolean isPlain =
                at < json.length && json[at] == '"' && new String(json, start, at - start, UTF_8).indexOf('\uFFFD') < 0;
        return isPlain ? at + 1 : UNUSUAL;
    }

    private static int endOfWord(byte[] json, int start, byte[] word) {
        return startsWith(json, start, word) ? start + word.length : UNUSUAL;
    }

    private static int endOfNumber(byte[] json, int start) {
        int end = json[start] == '0' ? start + 1 : endOfDigits(json, start);
        return end != UNUSUAL && json[end] == '.' ? endOfDigits(json, end + 1) : end;
    }

    private static int endOfDigits(byte[] json, int start) {
        int at = start;
        while (json[at] >= '0' && json[at] <= '9') {
            at++;
        }
        return at == start ? UNUSUAL : at;
    }

    private static boolean startsWith(byte[] json, int at, byte[] part) {
        return at + part.length <= json.length && Arrays.equals(json, at, at + part.length, part, 0, part.length);
    }
}
