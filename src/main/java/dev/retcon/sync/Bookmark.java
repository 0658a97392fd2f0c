package dev.retcon.sync;

import dev.retcon.kafka.client.TopicTap.Cursor;
import java.time.Duration;
import java.time.Instant;

/**
 * How far a table has followed its topic.
 *
 * @param newest the latest Kafka timestamp before the cursor. If a later one turns up there, the log was cut back and
 *     written again, as after a restore of the broker
 * @param at when the read began. Every record past the cursor was committed after this
 */
public record Bookmark(Cursor cursor, long newest, Instant at) {
    /** Whether every tombstone past the cursor is sure to be in the topic still. */
    boolean outlives(Duration tombstoneLife, Instant now) {
        return Duration.between(at, now).compareTo(tombstoneLife) < 0;
    }
}
