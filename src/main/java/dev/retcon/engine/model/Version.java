package dev.retcon.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a key's history. Times are in the unit of the table's {@link TimeType}.
 *
 * @param to what the table's rules make {@code valid_to}; null if the version is open and ends at the next start
 * @param current whether the version is open
 * @param changed as {@link Opening#changed}
 * @param ending null while it is open, and in a table that does not ask why versions end
 */
public record Version(
        Row row,
        long from,
        @Nullable Long to,
        boolean current,
        @Nullable Origin origin,
        @Nullable List<String> changed,
        @Nullable Ending ending) {}
