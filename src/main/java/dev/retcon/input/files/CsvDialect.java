package dev.retcon.input.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldModifier;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.files.Lines.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of one CSV file. The parser gets one row's lines at a time: left to itself, it would read the rest of
 * the file into the cell of an unclosed quote, and it cannot go on after a fault.
 */
final class CsvDialect {
    /** Follows the text that is parsed. It is a row of its own only if no quote is left open. */
    private static final String NEXT_ROW = "\n.";

    private final char separator;
    private final CsvReader.CsvReaderBuilder parsers;
    private final CsvRecordHandler handler;
    private final @Nullable CsvEscapes escapes;
    private final BitSet quoted = new BitSet();

    /** In a {@code padded} file, spaces follow each separator and are no part of the cell. */
    CsvDialect(char separator, boolean padded, @Nullable Character escape) {
        this.separator = separator;
        this.escapes = escape == null || escape == '"' ? null : new CsvEscapes(escape, separator);
        this.parsers = CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .trimWhitespacesAroundQuotes(padded)
                .maxBufferSize(2 * Lines.MAX_RECORD_BYTES);
        FieldModifier unpad = new FieldModifier() {
            @Override
            public String modify(long line, int index, boolean inQuotes, String cell) {
                if (inQuotes) {
                    quoted.set(index);
                }
                String text = padded && !inQuotes ? cell.strip() : cell;
                return escapes == null ? text : escapes.unmask(text);
            }
        };
        this.handler = CsvRecordHandler.builder().fieldModifier(unpad).build();
    }

    char separator() {
        return separator;
    }

    /** The cells of the row that starts with this line. A bad row takes no more than that line. */
    List<String> cells(Line first, Lines lines) throws IOException, BadRow {
        if (!first.ends()) {
            lines.skipRest(first);
            throw new BadRow(Reason.OVER_LIMIT, "the row is larger than the limit of 16 MiB");
        }
        // Files that were joined end to end bring their marks along.
        StringBuilder text = new StringBuilder(StringUtils.stripStart(masked(first), "\uFEFF\u001A"));
        List<Line> more = new ArrayList<>();
        try {
            List<String> cells = parse(text);
            while (cells == null && text.length() <= Lines.MAX_RECORD_BYTES) {
                Line line = lines.next();
                if (line == null) {
                    break;
                }
                more.add(line);
                boolean wasEscaped = CsvEscapes.goesOn(text);
                String masked = masked(line);
                text.append(masked);
                cells = wasEscaped || StringUtils.countMatches(masked, '"') % 2 == 1 ? parse(text) : null;
            }
            if (cells != null) {
                return cells;
            }
        } catch (CsvParseException e) {
            lines.putBack(more);
            throw new BadRow(
                    Reason.MALFORMED,
                    "text follows the quote that ends a cell, or the row has over 16,000 cells; close each quote, and double those inside a cell, or give --escape if a backslash marks them");
        }
        lines.putBack(more);
        throw new BadRow(
                Reason.MALFORMED, "a quote that opens a cell is not closed; close it, and double each quote inside");
    }

    /** Whether this cell of the row that was read last stood in quotes. */
    boolean wasQuoted(int index) {
        return quoted.get(index);
    }

    /** For a look ahead, in which a bad row just has no cells. */
    List<String> cellsIfGood(Line first, Lines lines) throws IOException {
        try {
            return cells(first, lines);
        } catch (BadRow reportedWhenItIsRead) {
            return List.of();
        }
    }

    private String masked(Line line) {
        return escapes == null ? line.text() : escapes.mask(line.text());
    }

    /** Null if a quote is still open, or the line's end is escaped. */
    private @Nullable List<String> parse(StringBuilder text) {
        if (CsvEscapes.goesOn(text)) {
            return null;
        }
        quoted.clear();
        List<CsvRecord> rows = parsers.build(handler, text + NEXT_ROW).stream().toList();
        List<String> last = rows.get(rows.size() - 1).getFields();
        return last.equals(List.of("."))
                ? (rows.size() == 1 ? List.of() : rows.get(0).getFields())
                : null;
    }
}
