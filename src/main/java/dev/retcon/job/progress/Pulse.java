package dev.retcon.job.progress;

import dev.retcon.job.commit.Mark;
import java.time.Duration;

/**
 * The sign of life of a job, which also an idle one commits. It needs no {@link Mark}, as nothing rests on it.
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
