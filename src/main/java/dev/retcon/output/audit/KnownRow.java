package dev.retcon.output.audit;

import dev.retcon.output.Cells;
import org.jspecify.annotations.Nullable;

/**
 * A row that a history has held, from one time up to but not including another.
 *
 * @param to null if the history still holds it
 * @param cause why it was written; null if the log does not say
 * @param endCause why it was replaced or taken back; null if it was not, or the log does not say
 */
public record KnownRow(
        Cells row,
        long from,
        @Nullable Long to,
        @Nullable String cause,
        @Nullable String endCause) {
    public boolean isKnownAt(long time) {
        return from <= time && (to == null || time < to);
    }
}
