package dev.retcon.output.audit;

import org.jspecify.annotations.Nullable;

/**
 * An ERASE or a PRUNE record of one key. It covers only rows that had been taken back or replaced when it was written.
 *
 * @param startsBefore it covers only versions that start before this, in the unit of the table's times. An erase has no
 *     such limit, because an erased value can have been carried into any later version
 */
public record Forgetting(long at, @Nullable Long startsBefore) {
    public boolean covers(long validFrom, @Nullable Long knownTo) {
        return knownTo != null && knownTo < at && (startsBefore == null || validFrom < startsBefore);
    }
}
