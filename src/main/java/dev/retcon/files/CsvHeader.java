package dev.retcon.files;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The header of a CSV file: of its first rows, under each possible separator, the one that names most of the fields
 * that the job expects. What stands above it is a title.
 *
 * @param end the offset at which the header's text ends
 */
record CsvHeader(CsvDialect dialect, List<String> names, int end) {
    static final int MOST_ROWS = 100;

    private static final int MOST_BYTES = 1 << 20;
    private static final String SEPARATORS = ",;\t|";
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\\p{Punct}\\t&&[^\"]]).*\\R");

    /** Null if there is none. */
    static @Nullable CsvHeader find(Window text, SourceFields fields) throws IOException {
        Matcher stated = SEPARATOR_LINE.matcher(text.sample(1024));
        boolean isStated = stated.lookingAt();
        CsvHeader best = null;
        long bestScore = fields.required().isEmpty() ? -1 : 1;
        for (char separator : (isStated ? stated.group(1) : SEPARATORS).toCharArray()) {
            CsvDialect lenient = new CsvDialect(separator, true);
            int offset = isStated ? stated.end() : 0;
            for (int rows = 0; rows < MOST_ROWS && offset < MOST_BYTES; rows++) {
                if (text.at(text.afterSpace(offset)) == Window.END) {
                    break;
                }
                CsvDialect.Row row = lenient.rowAt(text, afterLineEnds(text, offset));
                String line = row.isReadable() ? CsvEncoding.guess(text.bytes(row.start(), row.end())) : "";
                List<String> names =
                        lenient.cells(line).stream().map(CsvHeader::trim).toList();
                long score = score(names, fields);
                if (score > bestScore || (score == bestScore && best != null && row.end() < best.end())) {
                    best = new CsvHeader(new CsvDialect(separator, isPadded(line, separator)), names, row.end());
                    bestScore = score;
                }
                offset = CsvDialect.after(text, row);
            }
        }
        return best;
    }

    /** Two for each expected name, and one for being more than a title's single cell. */
    private static long score(List<String> names, SourceFields fields) {
        long expected = names.stream().distinct().filter(fields::isNamed).count();
        return 2 * expected + (names.stream().filter(name -> !name.isEmpty()).count() > 1 ? 1 : 0);
    }

    /** Only a header with a space after every separator, and none ahead of its first name, shows a way of writing. */
    private static boolean isPadded(String line, char separator) {
        String spaced = separator + " ";
        return !line.startsWith(" ")
                && line.contains(spaced)
                && line.replace(spaced, "").indexOf(separator) < 0;
    }

    private static String trim(String name) {
        return name.replace('\u00A0', ' ').strip();
    }

    private static int afterLineEnds(Window text, int from) throws IOException {
        int offset = from;
        while (offset < MOST_BYTES && Window.isLineEnd(text.at(offset))) {
            offset++;
        }
        return offset;
    }
}
