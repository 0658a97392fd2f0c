package dev.retcon.sync;

import dev.retcon.kafka.client.TopicTap.Cursor;
import java.time.Duration;
import java.time.Instant;

/**
 * How far a table has followed its topic.
 *
 * @param at a time by which the topic held no more than that
 */
record Bookmark(Cursor cursor, Instant at) {
    /** Whether each tombstone that has been written since is still there. */
    boolean outlives(Duration tombstoneLife, Instant now) {
        return Duration.between(at, now).compareTo(tombstoneLife) < 0;
    }
}
