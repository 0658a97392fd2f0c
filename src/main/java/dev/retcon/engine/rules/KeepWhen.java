package dev.retcon.engine.rules;

import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.text.JsonText;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table's {@code keep_when}: the key exists only while its merged row matches. The sources' rows are folded all the
 * same, so a value from while it did not exist is there when it does again.
 *
 * @param key the table's key columns, whose values are not in the row
 * @param columns what each column must hold
 */
public record KeepWhen(List<String> key, Map<String, Match> columns) implements Serializable {
    public static final KeepWhen ALWAYS = new KeepWhen(List.of(), Map.of());

    /** Matches no row, since it asks for one of an empty list of values. */
    private static final KeepWhen NEVER = new KeepWhen(List.of(), Map.of("", new Match(List.of(), false, false)));

    /** The condition for the rows of one key. If the key's own values fail it, no row can match. */
    public KeepWhen of(Key one) {
        for (int i = 0; i < key.size(); i++) {
            Match match = columns.get(key.get(i));
            if (match != null && !match.accepts(one.values().get(i))) {
                return NEVER;
            }
        }
        return this;
    }

    /** The values of a row with too many fields are not known, and such a row stays so that it can say so. */
    public boolean holds(Row row) {
        if (columns.isEmpty()) {
            return true;
        }
        return (row.isOverfull() && !equals(NEVER))
                || columns.entrySet().stream()
                        .allMatch(column -> key.contains(column.getKey())
                                || accepts(column.getValue(), find(row, column.getKey())));
    }

    /** It is part of a fingerprint in the state, so it must be the same in every JVM and every release. */
    public String spelled() {
        StringBuilder text = new StringBuilder();
        new TreeMap<>(columns).forEach((column, match) -> text.append(JsonText.quote(column))
                .append(match.listed().negated())
                .append(match.listed().declaredText())
                .append(match.listed().texts().stream().map(JsonText::quote).toList()));
        return text.toString();
    }

    private static boolean accepts(Match match, @Nullable Value value) {
        return value instanceof Row ? match.acceptsObjects() : match.accepts((Literal) value);
    }

    /** A name means the column of just that name, or else one that is spelled nearly so, or else a member of an object. */
    private static @Nullable Value find(Row row, String name) {
        Value value = row.get(name);
        for (int i = 0; value == null && i < row.size(); i++) {
            value = Rules.isSpelling(name, row.name(i)) ? row.value(i) : null;
        }
        int dot = name.indexOf('.');
        return value == null && dot > 0 && find(row, name.substring(0, dot)) instanceof Row object
                ? find(object, name.substring(dot + 1))
                : value;
    }
}
