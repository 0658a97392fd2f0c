package dev.retcon.bench;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The shapes of input, and what Retcon has to reach on each. */
enum Workload {
    WIDE(10, new Target(0.35, 0.6), new Target(6, 10)),
    DEEP(10_000, new Target(0.7, 1.5), new Target(30, 100)),
    /** One event for each key, and every key is in state before the clock starts. */
    COLD(1, new Target(0.15, 0.3), null);

    private static final int FULL_SIZE = 4_000_000;

    private final int eventsPerKey;
    private final Target ofPassThrough;
    private final @Nullable Target timesFlinkSql;

    /** Retcon's rate divided by another contender's. */
    record Target(double must, double aim) {}

    Workload(int eventsPerKey, Target ofPassThrough, @Nullable Target timesFlinkSql) {
        this.eventsPerKey = eventsPerKey;
        this.ofPassThrough = ofPassThrough;
        this.timesFlinkSql = timesFlinkSql;
    }

    /** Scaling changes the number of keys, so that each key keeps its depth. */
    int keys(double scale) {
        return (int) Math.max(1, Math.round(FULL_SIZE * scale / eventsPerKey));
    }

    int eventsPerKey() {
        return eventsPerKey;
    }

    Target ofPassThrough() {
        return ofPassThrough;
    }

    @Nullable
    Target timesFlinkSql() {
        return timesFlinkSql;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
