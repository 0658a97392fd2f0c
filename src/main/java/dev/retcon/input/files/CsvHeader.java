package dev.retcon.input.files;

import dev.retcon.engine.model.Refusal;
import dev.retcon.input.files.Lines.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The header of a CSV file: of its first rows, under each possible separator, the one that names most of the fields
 * that the job expects. What stands above it is a title.
 *
 * @param lastLine the line on which it ends
 * @param isUnquoted whether it shows that the file has quotes only where they say something
 */
record CsvHeader(CsvDialect dialect, List<String> names, long lastLine, boolean isUnquoted) {
    static final int MOST_ROWS = 100;

    private static final int SAMPLE_LENGTH = 1 << 20;
    static final String SEPARATORS = ",;\t|";
    /** A number or a time, except for a year, which may well head a column. */
    private static final Pattern VALUE = Pattern.compile("(?!(19|20)\\d\\d$)[-+]?\\d[-+\\d.,:/ TZ]*+");

    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\\p{Punct}\\t&&[^\"]]).*\\R");

    /** Null if there is none. */
    static @Nullable CsvHeader find(Lines lines, SourceFields fields, @Nullable Character escape) throws IOException {
        CsvHeader best = null;
        long bestScore = fields.required().isEmpty() ? -1 : 1;
        for (List<CsvHeader> rows : firstRows(lines, escape)) {
            for (CsvHeader row : rows) {
                long score = score(row.names(), fields);
                if (score > bestScore || (score == bestScore && best != null && row.lastLine() < best.lastLine())) {
                    best = row;
                    bestScore = score;
                }
            }
        }
        return best;
    }

    /**
     * For a file of which no field is known: the separator is the one under which most rows are equally wide, and the
     * header is the first row that is as wide and mostly filled. Null if there is none, or it holds numbers or dates.
     */
    static @Nullable CsvHeader byShape(Lines lines, @Nullable Character escape) throws IOException {
        CsvHeader best = null;
        long bestScore = 0;
        for (List<CsvHeader> rows : firstRows(lines, escape)) {
            Map<Integer, Long> rowsByWidth = rows.stream()
                    .filter(row -> row.names().size() > 1)
                    .collect(Collectors.groupingBy(row -> row.names().size(), Collectors.counting()));
            for (Map.Entry<Integer, Long> usual : rowsByWidth.entrySet()) {
                int width = usual.getKey();
                long score = usual.getValue() * SAMPLE_LENGTH + width;
                CsvHeader first = rows.stream()
                        .filter(row -> row.names().size() >= width && row.filled() > Math.max(1, (width - 1) / 2))
                        .findFirst()
                        .orElse(null);
                if (first != null && score > bestScore) {
                    best = first;
                    bestScore = score;
                }
            }
        }
        return best == null || best.names().stream().anyMatch(VALUE.asMatchPredicate()) ? null : best;
    }

    /** For each possible separator, the first rows, each as if it were the header. */
    private static List<List<CsvHeader>> firstRows(Lines lines, @Nullable Character escape) throws IOException {
        Matcher stated = SEPARATOR_LINE.matcher(lines.sample(1));
        boolean isStated = stated.lookingAt();
        List<List<CsvHeader>> bySeparator = new ArrayList<>();
        for (char separator : (isStated ? stated.group(1) : SEPARATORS).toCharArray()) {
            CsvDialect lenient = new CsvDialect(separator, true, escape);
            CsvDialect tight = new CsvDialect(separator, false, escape);
            Lines top = lines.rehearsal(SAMPLE_LENGTH);
            if (isStated) {
                top.next();
            }
            List<CsvHeader> found = new ArrayList<>();
            int rows = 0;
            for (Line line = top.next(); line != null && rows < MOST_ROWS; line = top.next()) {
                List<String> names = lenient.cellsIfGood(line, top);
                rows += line.text().isBlank() ? 0 : 1;
                found.add(new CsvHeader(
                        isPadded(line.text(), separator) ? lenient : tight,
                        names.stream().map(CsvHeader::trim).toList(),
                        line.number()
                                + Math.max(
                                        0,
                                        (String.join("", names) + ".").lines().count() - 1),
                        !line.text().contains("\"")));
            }
            bySeparator.add(found);
        }
        return bySeparator;
    }

    private long filled() {
        return names.stream().filter(name -> !name.isEmpty()).count();
    }

    /** For a file without one: the separator is that which gives most of the first rows a cell for each name. */
    static CsvHeader given(String fileName, Lines lines, CsvOptions options) throws IOException {
        Matcher stated = SEPARATOR_LINE.matcher(lines.sample(1));
        boolean isStated = stated.lookingAt();
        CsvHeader best = null;
        int mostFitting = 0;
        for (char separator : (isStated ? stated.group(1) : SEPARATORS).toCharArray()) {
            CsvDialect dialect = new CsvDialect(separator, false, options.escape());
            Lines top = lines.rehearsal(SAMPLE_LENGTH);
            int fitting = 0;
            for (Line line = top.next(); line != null && line.number() <= MOST_ROWS; line = top.next()) {
                fitting += dialect.cellsIfGood(line, top).size()
                                == options.header().size()
                        ? 1
                        : 0;
            }
            if (fitting > mostFitting) {
                best = new CsvHeader(
                        dialect, options.header().stream().map(CsvHeader::trim).toList(), isStated ? 1 : 0, false);
                mostFitting = fitting;
            }
        }
        if (best == null) {
            throw new Refusal("--header names " + options.header().size() + " cells, but none of the first " + MOST_ROWS
                    + " rows of " + fileName + " has that many. Name each cell, also those that are not used.");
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
}
