package dev.retcon.sync;

import dev.retcon.kafka.client.TopicTap.Cursor;
import java.time.Duration;
import java.time.Instant;

/**
 * How far a table has followed its topic.
 *
 * @param newest the latest Kafka timestamp before the cursor; a later one there shows that the log was cut and went on
 * @param at a time by which the topic held no more than that
 */
record Bookmark(Cursor cursor, long newest, Instant at) {
    /** Whether each tombstone that has been written since is still there. */
    boolean outlives(Duration tombstoneLife, Instant now) {
        return Duration.between(at, now).compareTo(tombstoneLife) < 0;
    }
}
