package dev.retcon.engine.rules;

import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.text.JsonText;
import java.io.Serializable;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * What a table's versions say beyond their values and times, by {@code add_columns} and {@code keep_first}.
 *
 * @param changed whether they list the columns that differ from the version before
 * @param ending whether they say why they ended
 * @param keepFirst the untracked columns that keep the value with which their version opened
 */
public record Extras(boolean changed, boolean ending, Set<String> keepFirst) implements Serializable {
    public static final Extras NONE = new Extras(false, false, Set.of());

    /** What a version must remember of the row that opens it. */
    public Row firstOf(Row opening) {
        return keepFirst.isEmpty() ? Row.EMPTY : combine(opening, Row.EMPTY);
    }

    /** A version's row, given its last one and what it remembers of its first. */
    public Row rowOf(Row first, Row last) {
        return keepFirst.isEmpty() || last.isOverfull() ? last : combine(first, last);
    }

    /** Whether the column is listed, as {@code track} would spell it. */
    public boolean keepsFirst(String column, Predicate<String> isColumn) {
        return Rules.isListed(keepFirst, column, isColumn);
    }

    /** It is part of a fingerprint in the state, so it must be the same in every JVM and every release. */
    public String spelled() {
        return changed + "," + ending
                + keepFirst.stream().sorted().map(JsonText::quote).toList();
    }

    private Row combine(Row first, Row last) {
        Predicate<String> isColumn = name -> first.get(name) != null || last.get(name) != null;
        SortedMap<String, Value> values = new TreeMap<>(Members.NAME_ORDER);
        for (int i = 0; i < first.size(); i++) {
            if (keepsFirst(first.name(i), isColumn)) {
                values.put(first.name(i), first.value(i));
            }
        }
        for (int i = 0; i < last.size(); i++) {
            if (!keepsFirst(last.name(i), isColumn)) {
                values.put(last.name(i), last.value(i));
            }
        }
        return new Row(values.keySet().toArray(String[]::new), values.values().toArray(Value[]::new));
    }
}
