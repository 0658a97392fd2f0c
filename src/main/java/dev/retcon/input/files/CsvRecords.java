package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.text.JsonText;
import dev.retcon.input.files.Lines.Line;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.commons.lang3.StringUtils;

/** Turns each row below a CSV file's header into a JSON object of its cells that are not empty. */
final class CsvRecords {
    /** How far ahead numbers are looked at, to settle those at the top. */
    private static final int SAMPLE_LENGTH = 1 << 20;

    private static final int MOST_FOOTER_LINES = 100;

    /** @param filled the cells that hold a value */
    private record Row(Line line, List<String> cells, BitSet filled) {}

    private record Column(
            String name, boolean isShadowed, boolean isUsed, boolean isNumber, boolean isJson, boolean emptyIsNull) {}

    private final String fileName;
    private final CsvHeader header;
    private final CsvDialect dialect;

    private final CsvNumbers numbers;
    private final List<Column> columns = new ArrayList<>();
    private final boolean isExtract;
    private final FileRecords out;

    /** The lines since an empty row that have only a first cell. They are a footer if the file ends with them. */
    private final List<Row> footer = new ArrayList<>();

    CsvRecords(CsvHeader header, HeaderCheck check, FileRecords out) {
        SourceFields fields = check.fields();

        this.fileName = check.fileName();
        this.header = header;
        this.dialect = header.dialect();

        this.numbers = new CsvNumbers(dialect.separator());
        this.isExtract = fields.isExtract();
        this.out = out;
        int named = header.names().size();
        while (named > 0 && header.names().get(named - 1).isEmpty()) {
            named--;
        }
        for (String given : header.names().subList(0, named)) {
            String name = given.isEmpty() ? "column_" + (columns.size() + 1) : given;
            columns.add(new Column(
                    name,
                    check.isShadowed(name),
                    fields.isUsed(name),
                    fields.isNumber(name),
                    fields.isJson(name),
                    fields.emptyIsNull(name)));
        }
    }

    void read(Lines lines) throws IOException {
        out.cells(columns.stream().map(Column::name).toList(), dialect.separator());
        for (long skipped = 0; skipped < header.lastLine(); skipped++) {
            lines.next();
        }
        if (columns.stream().anyMatch(Column::isNumber)) {
            sampleNumbers(lines.rehearsal(SAMPLE_LENGTH));
        }
        boolean afterEmptyRow = false;
        for (Line line = lines.next(); line != null; line = lines.next()) {
            try {
                List<String> cells = dialect.cells(line, lines);
                if (cells.stream().allMatch(String::isBlank)) {
                    afterEmptyRow = true;
                } else if (afterEmptyRow && mayBeFooter(cells)) {
                    footer.add(row(line, cells));
                } else {
                    afterEmptyRow = false;
                    releaseFooter();
                    if (isExtract
                            && cells.size() < columns.size()
                            && lines.sample(1).isEmpty()) {
                        throw new BadRow(
                                Reason.MALFORMED,
                                "the last row has fewer cells than the header, so the file is cut short");
                    }
                    send(row(line, cells));
                }
            } catch (BadRow e) {
                afterEmptyRow = false;
                releaseFooter();
                reject(line, e);
            }
        }
        if (!footer.isEmpty()) {
            out.remark(fileName + " ends with a footer, which was skipped from line "
                    + footer.get(0).line().number() + " on. If those lines are rows, remove the empty row above them.");
        }
    }

    private boolean mayBeFooter(List<String> cells) {
        return columns.size() > 1
                && footer.size() < MOST_FOOTER_LINES
                && cells.stream().skip(1).allMatch(String::isBlank);
    }

    /** More rows have followed, so these were rows too. */
    private void releaseFooter() {
        footer.forEach(this::send);
        footer.clear();
    }

    /** A writer that quotes only where it must writes null as nothing, and empty text as two quotes. */
    private Row row(Line line, List<String> cells) {
        BitSet filled = new BitSet();
        for (int i = 0; i < cells.size(); i++) {
            filled.set(i, !cells.get(i).isEmpty() || (header.isUnquoted() && dialect.wasQuoted(i)));
        }
        return new Row(line, cells, filled);
    }

    private void send(Row row) {
        try {
            if (!repeatsHeader(row.cells())) {
                out.record(row.line().number(), toJson(row).getBytes(UTF_8));
            }
        } catch (BadRow e) {
            reject(row.line(), e);
        }
    }

    private void reject(Line line, BadRow fault) {
        out.bad(
                line.number(),
                fault.reason(),
                String.valueOf(fault.getMessage()),
                FileRecords.excerpt(StringUtils.chomp(line.text())));
    }

    private void sampleNumbers(Lines sample) throws IOException {
        for (Line line = sample.next(); line != null; line = sample.next()) {
            List<String> cells = dialect.cellsIfGood(line, sample);
            for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
                if (columns.get(i).isNumber() && cells.size() <= header.names().size()) {
                    numbers.learn(columns.get(i).name(), cells.get(i));
                }
            }
        }
    }

    /** As where files were joined end to end. */
    private boolean repeatsHeader(List<String> cells) {
        return cells.get(0).strip().equals(header.names().get(0))
                && cells.stream().map(String::strip).toList().equals(header.names());
    }

    private String toJson(Row row) throws BadRow {
        List<String> cells = row.cells();
        if (cells.size() > header.names().size()
                || !cells.stream().skip(columns.size()).allMatch(String::isBlank)) {
            throw new BadRow(
                    Reason.MALFORMED,
                    "the row has " + cells.size() + " cells, but the header names " + columns.size()
                            + "; put quotes around a cell that holds the separator");
        }
        Map<String, String> members = new LinkedHashMap<>();
        for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
            Column column = columns.get(i);
            if (row.filled().get(i) && !column.isShadowed()) {
                String value = toJson(column, cells.get(i));
                String earlier = members.putIfAbsent(column.name(), value);
                if (earlier != null && !earlier.equals(value) && column.isUsed()) {
                    throw new BadRow(
                            Reason.MALFORMED,
                            "the header names " + JsonText.quote(column.name())
                                    + " twice, and the two cells differ; rename one");
                }
            }
        }
        for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
            if (columns.get(i).emptyIsNull() && !columns.get(i).isShadowed()) {
                members.putIfAbsent(columns.get(i).name(), "null");
            }
        }
        StringJoiner json = new StringJoiner(",", "{", "}");
        members.forEach((name, value) -> json.add(JsonText.quote(name) + ":" + value));
        return json.toString();
    }

    private String toJson(Column column, String cell) throws BadRow {
        if (column.isJson() && isObjectOrArray(cell)) {
            return cell;
        }
        return JsonText.quote(column.isNumber() ? numbers.plain(column.name(), cell) : cell);
    }

    private static boolean isObjectOrArray(String cell) {
        try (JsonParser parser =
                JsonParsers.FACTORY.createParser(cell).disable(JsonReadFeature.ALLOW_TRAILING_COMMA.mappedFeature())) {
            return parser.nextToken() != null
                    && parser.currentToken().isStructStart()
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }
}
