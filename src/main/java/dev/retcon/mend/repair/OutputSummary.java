package dev.retcon.mend.repair;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.text.JsonText;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What the differences in one output come to, for someone who must judge an edit. For one thread. */
final class OutputSummary {
    private static final int EXAMPLES = 3;

    /** More are kept than shown, as some may turn out to be of a key whose erase is still to come. */
    private static final int CANDIDATES = 20;

    private static final int LONGEST_VALUE = 60;

    private final Table table;
    private final Output output;
    private final RowCodec codec;
    private final Map<Difference.Kind, Long> counts = new EnumMap<>(Difference.Kind.class);
    private final Map<String, Column> columns = new TreeMap<>();

    private static final class Column {
        private long rows;
        private final List<Example> examples = new ArrayList<>();

        Stream<Example> shown() {
            return examples.stream().limit(EXAMPLES);
        }
    }

    private record Example(Key key, Cells row, Literal before, Literal after) {}

    OutputSummary(Table table, Output output) {
        this.table = table;
        this.output = output;
        codec = RowCodec.of(table, output);
    }

    Table table() {
        return table;
    }

    void add(Difference difference) {
        counts.merge(difference.kind(), 1L, Long::sum);
        Cells before = difference.kind() == Difference.Kind.STALE ? cells(difference.before()) : null;
        Cells after = before == null ? null : cells(difference.after());
        if (before == null || after == null) {
            return;
        }
        Set<String> names = new HashSet<>(before.values().keySet());
        names.addAll(after.values().keySet());
        names.removeIf(name -> before.get(name).equals(after.get(name)));
        for (String name : names) {
            Column column = columns.computeIfAbsent(name, first -> new Column());
            column.rows++;
            if (!difference.erasing() && column.examples.size() < CANDIDATES) {
                Sighting row = difference.subject();
                column.examples.add(new Example(
                        new Key(Objects.requireNonNull(row.key())),
                        Objects.requireNonNull(codec.read(row.rowKey())),
                        before.get(name),
                        after.get(name)));
            }
        }
    }

    boolean hasExamples() {
        return columns.values().stream().anyMatch(column -> !column.examples.isEmpty());
    }

    void dropExamples(Predicate<Key> ofKeys) {
        columns.values().forEach(column -> column.examples.removeIf(example -> ofKeys.test(example.key())));
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "%s of %s in %s: %,d added, %,d removed, %,d changed.",
                output.rows() == Output.Rows.HISTORY ? "Versions" : "Current rows",
                table.name(),
                output.topic(),
                count(Difference.Kind.MISSING),
                count(Difference.Kind.EXTRA),
                count(Difference.Kind.STALE)));
        columns.forEach((name, column) -> {
            lines.add(String.format(
                    Locale.ROOT,
                    "  %s differs in %,d %s",
                    JsonText.quote(name),
                    column.rows,
                    column.rows == 1 ? "row" : "rows"));
            column.shown()
                    .forEach(example -> lines.add("    " + example.row() + ": " + shortened(example.before()) + " -> "
                            + shortened(example.after())));
        });
        return lines;
    }

    String json() {
        return "{\"table\":" + JsonText.quote(table.name())
                + ",\"topic\":" + JsonText.quote(output.topic())
                + ",\"rows\":" + JsonText.quote(output.rows().name().toLowerCase(Locale.ROOT))
                + ",\"added\":" + count(Difference.Kind.MISSING)
                + ",\"removed\":" + count(Difference.Kind.EXTRA)
                + ",\"changed\":" + count(Difference.Kind.STALE)
                + ",\"columns\":" + array(columns.entrySet().stream().map(each -> json(each.getKey(), each.getValue())))
                + "}";
    }

    static String array(Stream<String> elements) {
        return elements.collect(Collectors.joining(",", "[", "]"));
    }

    private static String json(String name, Column column) {
        Stream<String> examples = column.shown()
                .map(example -> "{\"key\":" + example.row() + ",\"old\":" + example.before() + ",\"new\":"
                        + example.after() + "}");
        return "{\"name\":" + JsonText.quote(name) + ",\"rows\":" + column.rows + ",\"examples\":" + array(examples)
                + "}";
    }

    private static String shortened(Literal value) {
        return StringUtils.abbreviate(value.toString(), LONGEST_VALUE);
    }

    private long count(Difference.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    private @Nullable Cells cells(byte @Nullable [] value) {
        return value == null ? null : codec.read(value);
    }
}
