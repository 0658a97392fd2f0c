package dev.retcon.sync;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Another sync has claimed a table. */
public final class Taken extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String table;
    private final @Nullable Instant renewedAt;

    /** @param renewedAt when the other last renewed its lease; null if it is known to be at work now */
    public Taken(String table, @Nullable Instant renewedAt) {
        this.table = table;
        this.renewedAt = renewedAt;
    }

    String table() {
        return table;
    }

    /** A lease may be left from a sync that was killed. Only a lock, or a renewal since an earlier try, shows life. */
    boolean isByALiveSync(@Nullable Taken earlier) {
        return renewedAt == null
                || (earlier != null
                        && earlier.table.equals(table)
                        && earlier.renewedAt != null
                        && renewedAt.isAfter(earlier.renewedAt));
    }
}
