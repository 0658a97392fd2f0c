package dev.retcon.job.settings;

import dev.retcon.config.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** How a table's declared columns differ from those that its stored changes were read with. */
final class ColumnEdits {
    private final Map<String, ColumnType> before;
    private final Map<String, ColumnType> after;

    ColumnEdits(RecordedTable before, RecordedTable after) {
        this.before = before.types();
        this.after = after.types();
    }

    /** Each edit in words. New columns are left out, because the stored changes stay valid with them. */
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

    /** Says how a column's type has changed, if it has. An undeclared column counts as a string, as a key column does. */
    Optional<String> retyped(String column) {
        ColumnType old = before.getOrDefault(column, ColumnType.STRING);
        ColumnType now = after.getOrDefault(column, ColumnType.STRING);
        return old.equals(now) ? Optional.empty() : Optional.of(column + " was " + old + " and is now " + now);
    }
}
