package dev.retcon.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.retcon.model.JsonText;
import dev.retcon.model.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Turns each row below a CSV file's header into a JSON object of its cells that are not empty. */
final class CsvRecords {
    /** How far ahead numbers are looked at, to settle those at the top. */
    private static final int SAMPLE_BYTES = 1 << 20;

    private record Column(String name, boolean isShadowed, boolean isUsed, boolean isNumber, boolean isJson) {}

    private final Window text;
    private final CsvHeader header;
    private final CsvDialect dialect;
    private final CsvEncoding encoding;
    private final CsvNumbers numbers;
    private final List<Column> columns = new ArrayList<>();
    private final FileRecords out;

    CsvRecords(Window text, CsvHeader header, CsvEncoding encoding, HeaderCheck check, FileRecords out) {
        SourceFields fields = check.fields();
        this.text = text;
        this.header = header;
        this.dialect = header.dialect();
        this.encoding = encoding;
        this.numbers = new CsvNumbers(dialect.separator());
        this.out = out;
        int named = header.names().size();
        while (named > 0 && header.names().get(named - 1).isEmpty()) {
            named--;
        }
        for (String given : header.names().subList(0, named)) {
            String name = given.isEmpty() ? "column_" + (columns.size() + 1) : given;
            columns.add(new Column(
                    name, check.isShadowed(name), fields.isUsed(name), fields.isNumber(name), fields.isJson(name)));
        }
    }

    void read() throws IOException {
        text.skip(header.end());
        if (columns.stream().anyMatch(Column::isNumber)) {
            sampleNumbers();
        }
        for (int c = text.at(0); c != Window.END; c = text.at(0)) {
            if (Window.isLineEnd(c) || c == '\u001A') {
                text.skip(1);
            } else if (text.has(0, TextFile.BYTE_ORDER_MARK)) {
                text.skip(TextFile.BYTE_ORDER_MARK.length());
            } else {
                readRow(dialect.rowAt(text, 0));
            }
        }
    }

    private void sampleNumbers() throws IOException {
        int offset = 0;
        while (offset < SAMPLE_BYTES && text.at(offset) != Window.END) {
            CsvDialect.Row row = dialect.rowAt(text, offset);
            if (row.isReadable() && row.cellCount() <= header.names().size()) {
                List<String> cells = dialect.cells(CsvEncoding.guess(text.bytes(row.start(), row.end())));
                for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
                    if (columns.get(i).isNumber()) {
                        numbers.learn(columns.get(i).name(), cells.get(i));
                    }
                }
            }
            offset = CsvDialect.after(text, row);
        }
    }

    private void readRow(CsvDialect.Row row) throws IOException {
        try {
            List<String> cells = cells(row);
            if (!cells.stream().allMatch(String::isBlank) && !repeatsHeader(cells)) {
                out.record(text.line(), toJson(cells).getBytes(UTF_8));
            }
        } catch (BadRow e) {
            byte[] excerpt = text.bytes(0, Math.min(row.end(), Window.EXCERPT_BYTES));
            out.bad(text.line(), e.reason(), String.valueOf(e.getMessage()), excerpt);
        }
        text.skip(row.end());
        // The rest of a row that is too long.
        while (text.at(0) != Window.END && !Window.isLineEnd(text.at(0))) {
            text.skip(1);
        }
    }

    private List<String> cells(CsvDialect.Row row) throws IOException, BadRow {
        if (row.length() > Window.MAX_RECORD_BYTES) {
            throw new BadRow(Reason.OVER_LIMIT, "the row is larger than the limit of 16 MiB");
        }
        if (!row.wellQuoted()) {
            throw new BadRow(
                    Reason.MALFORMED,
                    "the quote that opens cell " + row.cellCount() + " is not closed at the end of a cell; close it,"
                            + " and double each quote inside");
        }
        if (!row.isReadable()) {
            throw tooManyCells(row.cellCount());
        }
        return dialect.cells(encoding.decode(text.bytes(0, row.end()), text));
    }

    /** As where files were joined end to end. */
    private boolean repeatsHeader(List<String> cells) {
        for (int i = 0; i < cells.size(); i++) {
            if (cells.size() != header.names().size()
                    || !cells.get(i).strip().equals(header.names().get(i))) {
                return false;
            }
        }
        return true;
    }

    private String toJson(List<String> cells) throws BadRow {
        if (cells.size() > header.names().size()
                || !cells.stream().skip(columns.size()).allMatch(String::isBlank)) {
            throw tooManyCells(cells.size());
        }
        Map<String, String> members = new LinkedHashMap<>();
        for (int i = 0; i < Math.min(cells.size(), columns.size()); i++) {
            Column column = columns.get(i);
            if (!cells.get(i).isEmpty() && !column.isShadowed()) {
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
        try (JsonParser parser = Json.PARSERS.createParser(cell)) {
            return parser.nextToken() != null
                    && parser.currentToken().isStructStart()
                    && parser.skipChildren().nextToken() == null;
        } catch (IOException e) {
            return false;
        }
    }

    private BadRow tooManyCells(int count) {
        return new BadRow(
                Reason.MALFORMED,
                "the row has " + count + " cells, but the header names " + columns.size()
                        + "; put quotes around a cell that holds the separator");
    }
}
