package dev.retcon.read;

import dev.retcon.engine.model.Key;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table are wanted.
 *
 * @param asOf in the unit of the table's times
 * @param withLog whether a history comes with the retract log that made it
 */
public record Query(View view, @Nullable Key key, @Nullable Long asOf, boolean withLog) {
    public static Query all(View view) {
        return new Query(view, null, null, false);
    }
}
