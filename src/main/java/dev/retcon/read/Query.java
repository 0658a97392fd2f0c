package dev.retcon.read;

import dev.retcon.engine.model.Key;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table are wanted.
 *
 * @param asOf in the unit of the table's times
 * @param withLog whether a history comes with the retract log that made it
 * @param knownAt an earlier time on the clock, in microseconds, whose rows are wanted or are to be compared with today's
 */
public record Query(
        View view,
        @Nullable Key key,
        @Nullable Long asOf,
        boolean withLog,
        @Nullable Long knownAt) {
    public Query(View view, @Nullable Key key, @Nullable Long asOf, boolean withLog) {
        this(view, key, asOf, withLog, null);
    }

    public static Query all(View view) {
        return new Query(view, null, null, false);
    }
}
