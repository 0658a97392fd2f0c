package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.text.Names;
import dev.retcon.input.files.Lines.Line;
import dev.retcon.input.mapping.KeyReader;
import dev.retcon.input.value.Leaf;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A CSV file with one key on each line. If its first line names the key's columns, it may have them in any order, and others too. */
public final class KeyFile {
    private static final int MOST_KEYS = 1_000_000;
    private static final int SAMPLE_LENGTH = 64 << 10;

    private final Table table;
    private final Function<List<String>, Key> parser;
    private final Set<Key> keys = new LinkedHashSet<>();

    /** Where each key column is among the cells; empty without a header. */
    private List<Integer> places = List.of();

    private List<String> header = List.of();

    public KeyFile(Table table) {
        this.table = table;
        this.parser = KeyReader.parser(table);
    }

    public Set<Key> keys() {
        return keys;
    }

    /** @throws Refusal unless every line is a key, since one that is misread would stay */
    public void read(OpenFile file) {
        try (Reader text = TextFile.open(file.label(), TextFile.unpack(file.content()), UTF_8)) {
            Lines lines = new Lines(file.label(), text, "is not UTF-8. Save the file as UTF-8.");
            CsvDialect dialect = dialect(lines);
            for (Line line = lines.next(); line != null; line = lines.next()) {
                try {
                    take(cleaned(dialect.cells(line, lines)));
                } catch (BadRow | Refusal fault) {
                    throw new Refusal("Line " + line.number() + " of " + file.label() + ": " + fault.getMessage());
                }
            }
        } catch (IOException e) {
            throw new Refusal("Cannot read " + file.label() + " as CSV: " + e.getMessage());
        }
        if (keys.isEmpty()) {
            throw new Refusal(file.label() + " has no keys. Put one on each line.");
        }
    }

    /** Only a header can show a separator other than the comma, since a key may hold one. */
    private CsvDialect dialect(Lines lines) throws IOException {
        for (char separator : CsvHeader.SEPARATORS.toCharArray()) {
            CsvDialect dialect = new CsvDialect(separator, false, null);
            Lines top = lines.rehearsal(SAMPLE_LENGTH);
            Line first = top.next();
            while (first != null && first.text().isBlank()) {
                first = top.next();
            }
            if (first != null && namesKey(cleaned(dialect.cellsIfGood(first, top)))) {
                return dialect;
            }
        }
        return new CsvDialect(',', false, null);
    }

    private static List<String> cleaned(List<String> line) {
        List<String> cells = new ArrayList<>(
                line.stream().map(cell -> cell.replace('\u00A0', ' ').strip()).toList());
        while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
            cells.remove(cells.size() - 1);
        }
        return cells;
    }

    private void take(List<String> cells) {
        if (isHeader(cells)) {
            takeHeader(
                    cells,
                    table.key().stream().map(column -> placesOf(column, cells)).toList());
        } else if (!cells.isEmpty()) {
            add(places.isEmpty() ? cells : keyCells(cells));
        }
    }

    /** Below a header, a cell such as ID is a value, unless its whole line is made of that header's names. */
    private boolean isHeader(List<String> cells) {
        return namesKey(cells)
                && (header.isEmpty()
                        || cells.stream().allMatch(cell -> header.stream().anyMatch(name -> Names.alike(name, cell))));
    }

    private boolean namesKey(List<String> cells) {
        return table.key().stream().noneMatch(column -> placesOf(column, cells).isEmpty());
    }

    /** @param named for each key column, the cells that could be it */
    private void takeHeader(List<String> cells, List<List<Integer>> named) {
        for (List<Integer> rivals : named) {
            if (rivals.size() > 1) {
                throw new Refusal("each of "
                        + String.join(", ", rivals.stream().map(cells::get).toList())
                        + " could hold the key. Keep only the column that is meant.");
            }
        }
        List<Integer> found = named.stream().map(only -> only.get(0)).toList();
        if (!keys.isEmpty() && !found.equals(places)) {
            throw new Refusal("this header is not the first line. Remove what stands above it.");
        }
        places = found;
        header = cells;
    }

    private List<String> keyCells(List<String> cells) {
        if (cells.size() > header.size()) {
            throw new Refusal("it has more cells than the header. Put quotes around a cell that holds the separator.");
        }
        return places.stream()
                .map(place -> place < cells.size() ? cells.get(place) : "")
                .toList();
    }

    private void add(List<String> cells) {
        if (cells.size() != table.key().size()
                || cells.stream().anyMatch(cell -> cell.matches("(?s).*[;\t\r\n].*|sep=.?|"))) {
            throw new Refusal("each line needs just " + String.join(",", table.key())
                    + ", with commas between cells. Give a key that holds a semicolon or a tab with --key.");
        }
        if (cells.stream().map(Leaf::ofText).anyMatch(KeyReader::isRounded)) {
            throw new Refusal("a spreadsheet has rounded this number. Export the file again, with the column as text.");
        }
        keys.add(parser.apply(cells));
        if (keys.size() > MOST_KEYS) {
            throw new Refusal("one erase takes a million keys at most. Split the file.");
        }
    }

    /** The cells that name the column, or a source field that feeds it. */
    private List<Integer> placesOf(String column, List<String> cells) {
        return IntStream.range(0, cells.size())
                .filter(i -> Names.alike(cells.get(i), column)
                        || table.inputs().stream().anyMatch(input -> Names.alike(cells.get(i), input.fieldOf(column))))
                .boxed()
                .toList();
    }
}
