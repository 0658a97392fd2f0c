package dev.retcon.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a version takes from its first step.
 *
 * @param changed the tracked columns that differ from the version just before. Null if there is none, and in a table
 *     without {@code _changed}
 * @param first the values that the columns of {@code keep_first} had
 */
public record Opening(
        long from, @Nullable Origin origin, @Nullable List<String> changed, Row first) {
    public Opening(long from, @Nullable Origin origin) {
        this(from, origin, null, Row.EMPTY);
    }
}
