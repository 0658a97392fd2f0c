package dev.retcon.init;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.text.Names;
import dev.retcon.input.format.Event;
import dev.retcon.input.format.Recognized;
import dev.retcon.input.format.SourceFormat;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of one kind, which will be one input. Every row counts for the types, and the first of each file for all else. */
final class Sample {
    private static final int MOST_FIELDS = 5_000;
    private static final int KEPT_OF_A_FILE = 5_000;
    private static final int KEPT_VALUES = 2_000_000;

    /** A field may be the key or the time although this share of the rows lacks it, since samples have bad rows too. */
    private static final double BAD_ROWS = 0.1;

    private final Recognized kind;
    private final SourceFormat format;
    private final List<String> timeFormats;
    private final Map<String, FieldSample> fields = new LinkedHashMap<>();
    private final List<String> files = new ArrayList<>();

    /** For each kept row, the number of its file. */
    private final List<Integer> fileOfRow = new ArrayList<>();

    private final @Nullable Set<String> header;
    private final boolean isFieldHistory;
    private @Nullable Character separator;
    private long rows;
    private int keptOfFile;

    /** @param header null unless its files are CSV */
    Sample(Recognized kind, @Nullable Set<String> header, boolean isFieldHistory, List<String> timeFormats) {
        this.kind = kind;
        this.format = SourceFormat.of(kind.format(), kind.object(), null);
        this.header = header;
        this.isFieldHistory = isFieldHistory;
        this.timeFormats = timeFormats;
    }

    void startFile(String file, @Nullable Character cellSeparator) {
        files.add(file);
        // Only a column's own cells are read with the decimal mark of their file.
        separator = isFieldHistory ? null : cellSeparator;
        keptOfFile = 0;
        fields.values().forEach(field -> field.repeats().startFile());
    }

    /** @throws BadRecord if its format would reject it */
    void add(Fields message) {
        for (Event event : format.read(message)) {
            if (event.kind() == Change.Kind.FULL || event.kind() == Change.Kind.PARTIAL) {
                addRow(isFieldHistory ? FieldHistory.row(event.row()) : event.row());
            }
        }
    }

    private void addRow(Fields row) {
        rows++;
        int kept = -1;
        if (keptOfFile < KEPT_OF_A_FILE && (long) fileOfRow.size() * fields.size() < KEPT_VALUES) {
            kept = fileOfRow.size();
            fileOfRow.add(files.size());
            keptOfFile++;
        }
        for (String name : row.namesAsSent()) {
            Node value = Objects.requireNonNull(row.get(name));
            // Salesforce's null may stand for a compound field, and then clears parts that need not exist.
            if (kind.format() != Input.Format.SALESFORCE || !(value instanceof Node.Null) || fields.containsKey(name)) {
                field(name).see(value, kept, separator);
            }
        }
    }

    /** The field of this very name, which is added if it is new. */
    FieldSample field(String name) {
        if (fields.size() == MOST_FIELDS && !fields.containsKey(name)) {
            throw new Refusal(
                    label()
                            + " has more than 5,000 different fields, which is too many for columns. Write its job file by hand, without columns.");
        }
        return fields.computeIfAbsent(name, added -> new FieldSample(added, timeFormats));
    }

    /** The field that a job file would mean by this name. */
    Optional<FieldSample> find(String name) {
        return Optional.ofNullable(fields.get(name)).or(() -> fields.values().stream()
                .filter(field -> Names.alike(field.name(), name))
                .findFirst());
    }

    List<FieldSample> fields() {
        return List.copyOf(fields.values());
    }

    /** Those that have a value in nearly every row. */
    List<FieldSample> filledFields() {
        return fields.values().stream()
                .filter(field -> field.filled() > 0 && field.filled() >= rows - Math.floor(rows * BAD_ROWS))
                .toList();
    }

    /** Whether no row leaves a field out, apart from those that mark a delete. */
    boolean hasWholeRows() {
        return fields.values().stream()
                .allMatch(field ->
                        field.present() == rows || !field.valuesForDelete().isEmpty());
    }

    /** Whether some key comes twice in one file. */
    boolean repeats(List<FieldSample> key) {
        return (key.size() == 1 && key.get(0).repeats().found())
                || distinct(key) < withValues(key).count();
    }

    /** Whether nearly all rows that differ also differ in these fields, within their file. */
    boolean isToldApartBy(List<FieldSample> some) {
        long all = distinct(fields());
        return distinct(some) >= all - Math.floor(all * BAD_ROWS);
    }

    /** The fields that differ in nearly every row from the row before it of the same key. */
    List<FieldSample> restless(List<FieldSample> key, int fewestRows) {
        Map<Long, Integer> lastRows = new HashMap<>();
        Map<FieldSample, Integer> changes = new HashMap<>();
        int later = 0;
        for (int row = 0; row < fileOfRow.size(); row++) {
            Integer last = lastRows.put(hash(key, row), row);
            if (last != null && hash(fields(), row) != hash(fields(), last)) {
                later++;
                for (FieldSample field : fields.values()) {
                    if (field.hash(row) != FieldSample.ABSENT && field.hash(row) != field.hash(last)) {
                        changes.merge(field, 1, Integer::sum);
                    }
                }
            }
        }
        double needed = Math.max(fewestRows, later * (1 - BAD_ROWS));
        return fields.values().stream()
                .filter(field -> changes.getOrDefault(field, 0) >= needed)
                .toList();
    }

    private long distinct(List<FieldSample> some) {
        return withValues(some)
                .mapToLong(row -> 31 * hash(some, row) + fileOfRow.get(row))
                .distinct()
                .count();
    }

    private IntStream withValues(List<FieldSample> some) {
        return IntStream.range(0, fileOfRow.size())
                .filter(row -> some.stream().anyMatch(field -> field.hash(row) != FieldSample.ABSENT));
    }

    private static long hash(List<FieldSample> some, int row) {
        long hash = 0;
        for (FieldSample field : some) {
            hash = 31 * hash + field.hash(row);
        }
        return hash;
    }

    Recognized kind() {
        return kind;
    }

    boolean isFieldHistory() {
        return isFieldHistory;
    }

    boolean isPlain() {
        return kind.format() == Input.Format.JSON;
    }

    @Nullable
    Set<String> header() {
        return header;
    }

    List<String> files() {
        return files;
    }

    int width() {
        return fields.size();
    }

    /** For messages. */
    String label() {
        return isPlain() || kind.object().isEmpty() ? files.get(0) : kind.object() + " in " + files.get(0);
    }
}
