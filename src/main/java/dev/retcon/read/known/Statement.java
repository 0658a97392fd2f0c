package dev.retcon.read.known;

import dev.retcon.engine.model.Literal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one row of a history said about a span of its key's life, for as long as the history held that row.
 *
 * @param to {@link #NEVER} if it lasts until the next version starts
 * @param values without the key, Retcon's own columns and nulls
 * @param withdrawn at {@link #NEVER} if the history still holds the row
 */
public record Statement(long from, long to, Map<String, Literal> values, Write made, Write withdrawn) {
    public static final long NEVER = Long.MAX_VALUE;

    /** When a record was written, and why if the log says so. */
    public record Write(long at, @Nullable String cause) {}
}
