package dev.retcon.engine.timeline.ends;

import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import java.util.List;

/**
 * The keys that have certain values in some of their columns, such as those of one company.
 *
 * @param columns by their places in the key
 */
public record KeyScope(List<Integer> columns, List<Literal> values) {
    public static final KeyScope ALL = new KeyScope(List.of(), List.of());

    /** The scope of these columns that a key lies in. */
    public static KeyScope of(List<Integer> columns, Key key) {
        return columns.isEmpty()
                ? ALL
                : new KeyScope(columns, columns.stream().map(key.values()::get).toList());
    }
}
