package dev.retcon.input.watch;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.rules.Sources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an input has sent into a row that it shares with others because none names a {@code source}. That is right for a
 * system's export and its live feed. With two systems, the full rows of one wipe the columns of the other, which this
 * shows without a look at any key.
 *
 * @param input as {@link dev.retcon.engine.model.InputId} spells it
 * @param firstValues by column, the earliest time of a value
 * @param lastFullRow the latest time of a full row; the lowest long if there was none
 */
public record SentColumns(String input, Map<String, Long> firstValues, long lastFullRow) {
    private static final int MOST_COLUMNS = 1_000;
    private static final int LONGEST_NAME = 100;

    /** The inputs that share a row without having said so. Empty unless there are several. */
    public static List<Input> sharing(Table table) {
        List<Input> unnamed = table.inputs().stream()
                .filter(input -> input.source().equals(Sources.UNNAMED))
                .toList();
        return unnamed.size() > 1 ? unnamed : List.of();
    }

    /** One for each input that still shares a row, from what any number of readers have seen. */
    public static List<SentColumns> join(Table table, Collection<SentColumns> parts) {
        return sharing(table).stream()
                .flatMap(input -> of(input, parts).stream())
                .toList();
    }

    static List<String> warnings(Table table, Collection<SentColumns> parts) {
        Map<Input, SentColumns> inputs = new LinkedHashMap<>();
        sharing(table).forEach(input -> of(input, parts).ifPresent(sent -> inputs.put(input, sent)));
        List<String> warnings = new ArrayList<>();
        inputs.forEach((input, full) -> inputs.forEach((otherInput, other) -> {
            List<String> cleared = full.clears(other);
            if (cleared.isEmpty()) {
                return;
            }
            String finding = "In the table " + table.name() + ", full rows of " + full.input + " clear "
                    + FieldWarnings.listed(cleared) + ", which they never send and " + other.input + " does.";
            if (!full.resembles(other, isFeed(input) || isFeed(otherInput))) {
                warnings.add(finding + " Inputs without a source share one row. If these are different systems, set"
                        + " source: NAME on each.");
            } else if (!isFeed(input) && (isFeed(otherInput) || other.lastFullRow == Long.MIN_VALUE)) {
                warnings.add(finding + " Add that to the export, or list the export's columns under its include.");
            }
        }));
        return warnings;
    }

    private static Optional<SentColumns> of(Input input, Collection<SentColumns> parts) {
        return parts.stream()
                .filter(part -> part.input.equals(input.id().toString()))
                .reduce(SentColumns::plus);
    }

    /** Such an input sends a full row only when a record is created, and leaves its nulls out. */
    private static boolean isFeed(Input input) {
        return input.format() == Input.Format.SALESFORCE && !input.hasFullRows();
    }

    /**
     * Whether this looks like another view of the same system, since the other sends most of its columns too. A feed
     * has fields that nobody would export, so beside a feed one common column is enough.
     */
    private boolean resembles(SentColumns other, boolean eitherIsFeed) {
        long common = firstValues.keySet().stream()
                .filter(other.firstValues::containsKey)
                .count();
        return firstValues.isEmpty() || (eitherIsFeed ? common > 0 : 2 * common > firstValues.size());
    }

    private List<String> clears(SentColumns other) {
        if (firstValues.size() == MOST_COLUMNS) {
            return List.of(); // It may have sent any of them.
        }
        return other.firstValues.entrySet().stream()
                .filter(first -> first.getValue() <= lastFullRow && !firstValues.containsKey(first.getKey()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    private SentColumns plus(SentColumns other) {
        Watch both = new Watch(input);
        firstValues.forEach(both::value);
        other.firstValues.forEach(both::value);
        return new SentColumns(input, both.firstValues, Math.max(lastFullRow, other.lastFullRow));
    }

    /** Gathers them from an input's changes. */
    static final class Watch {
        private final String input;
        private final Map<String, Long> firstValues = new HashMap<>();
        private long lastFullRow = Long.MIN_VALUE;

        Watch(String input) {
            this.input = input;
        }

        void see(Change change) {
            long time = change.position().time();
            if (change.kind() == Change.Kind.FULL) {
                lastFullRow = Math.max(lastFullRow, time);
            }
            Patch patch = change.kind() == Change.Kind.MERGE ? Patch.EMPTY : change.patch();
            for (int i = 0; i < patch.size(); i++) {
                if (!(patch.value(i) instanceof Edit.Clear)) {
                    value(patch.name(i), time);
                }
            }
        }

        SentColumns sent() {
            return new SentColumns(input, Map.copyOf(firstValues), lastFullRow);
        }

        private void value(String column, long time) {
            Long first = firstValues.get(column);
            if (first == null ? firstValues.size() < MOST_COLUMNS && column.length() <= LONGEST_NAME : time < first) {
                firstValues.put(column, time);
            }
        }
    }
}
