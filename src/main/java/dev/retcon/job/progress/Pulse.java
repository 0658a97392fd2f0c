package dev.retcon.job.progress;

import java.time.Duration;

/**
 * A job's sign of life, which it commits even when it is idle. Losing one does no harm, so it needs no mark.
 *
 * @param at in epoch milliseconds
 * @param intervalMillis how soon the next one is due
 */
public record Pulse(long at, long intervalMillis) {
    public static final Duration SHORTEST_INTERVAL = Duration.ofSeconds(10);

    private static final int MISSED_UNTIL_DEAD = 3;

    public boolean isFresh() {
        return System.currentTimeMillis() - at < MISSED_UNTIL_DEAD * intervalMillis;
    }
}
