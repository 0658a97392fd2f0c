package dev.retcon.job.settings;

import dev.retcon.config.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How a table's declared columns differ from those that its stored changes were read with. */
final class ColumnEdits {
    private final Map<String, String> before;
    private final Map<String, String> after;

    ColumnEdits(RecordedTable before, RecordedTable after) {
        this.before = before.types();
        this.after = after.types();
    }

    /** Each edit in words, but for new columns, which leave the stored changes as they are. */
    List<String> beyondAdding() {
        if (before.isEmpty() != after.isEmpty()) {
            return List.of(before.isEmpty() ? "they are declared for the first time" : "they are no longer declared");
        }
        List<String> edits = new ArrayList<>();
        before.keySet().forEach(column -> {
            if (after.containsKey(column)) {
                retyped(column).ifPresent(edits::add);
            } else {
                edits.add(column + " is removed");
            }
        });
        List<String> old = before.keySet().stream().filter(after::containsKey).toList();
        List<String> now = after.keySet().stream().filter(before::containsKey).toList();
        IntStream.range(0, now.size())
                .filter(place -> !now.get(place).equals(old.get(place)))
                .findFirst()
                .ifPresent(place -> edits.add(now.get(place) + " has moved before " + old.get(place)));
        return edits;
    }

    boolean retypesAny() {
        return before.keySet().stream().filter(after::containsKey).anyMatch(column -> retyped(column)
                .isPresent());
    }

    /** A column that is not declared counts as a string, which is true of a key's. */
    Optional<String> retyped(String column) {
        String old = before.getOrDefault(column, ColumnType.STRING.toString());
        String now = after.getOrDefault(column, ColumnType.STRING.toString());
        return old.equals(now) ? Optional.empty() : Optional.of(column + " was " + old + " and is now " + now);
    }

    /** The columns that either side declares. */
    Stream<String> names() {
        return Stream.concat(before.keySet().stream(), after.keySet().stream()).distinct();
    }
}
