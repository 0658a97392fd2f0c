package dev.retcon.mend.repair;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.timeline.Head;
import org.jspecify.annotations.Nullable;

/**
 * A row as the state gives it, or a record as a topic holds it. Public only because Flink serializes it by reflection.
 *
 * @param key the entity's key as JSON; null for a record that belongs to none
 * @param rowKey the Kafka key that the row has in an upsert topic; empty where there is no row
 * @param value null where a record takes the row away, and where there is no row
 * @param order from the state, a time; from a topic, the offset
 */
public record Sighting(
        Source source,
        String table,
        @Nullable String key,
        String topic,
        int partition,
        byte[] rowKey,
        byte @Nullable [] value,
        long order) {
    /** One that says something of a key, and holds no row. */
    static Sighting about(Source source, TableKey key, long order) {
        return new Sighting(source, key.table(), key.key().json(), "", 0, new byte[0], null, order);
    }

    /** Says that the state has the key, and whether it is erased. */
    static Sighting ofHead(TableKey key, @Nullable Head head) {
        long time = head == null ? Erasure.NEVER : head.erasure().reach();
        return about(time == Erasure.NEVER ? Source.KEY : Source.ERASURE, key, time);
    }

    /** Where it comes from. */
    public enum Source {
        STATE,
        /** The state has the key, and says no more of it. */
        KEY,
        /** The state says that the key was erased. */
        ERASURE,
        /** A row that the state gives under the job's own settings. */
        LIVE,
        /** The job is at work on the key, so its {@link #LIVE} rows count in place of those in the topics. */
        MOVING,
        TOPIC,
        /** A record in another partition than its key's, or with no key of the table. */
        STRAY
    }
}
