package dev.retcon.sync;

import dev.retcon.kafka.client.TopicTap;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a sync keeps its tables. Its {@code toString} tells users where that is, and holds no secret. */
public interface Target {
    /** What messages call it, such as {@code PostgreSQL}. */
    String kind();

    /** The schema or namespace of the tables, as it is spelled there. */
    String schema();

    /** How long to wait between rounds. */
    Duration interval();

    /** Connects. It is called again after each failure. */
    Store open(SyncPlan plan, SyncListener listener);

    /** What a failure of the store means. Empty if the target is not its cause. */
    Optional<Trouble> troubleOf(RuntimeException failure, boolean hasConnected);

    /**
     * A failure as users are told it.
     *
     * @param passes whether trying again can help
     */
    record Trouble(String message, boolean passes) {}

    /** One connection to the target. Any method may throw {@link Taken}. */
    interface Store extends AutoCloseable {
        /** Takes or renews the claim to the tables, and does what else is due between rounds. It is called often. */
        void upkeep();

        /** Whether a sync has made this table. */
        boolean keeps(SyncTable table);

        /** Starts a round for the copies of one table of the job. It refuses a table that this job may not write. */
        Transfer begin(List<SyncTable> tables, TopicTap tap);

        @Override
        void close();
    }

    /** One round. Closing it drops what is not committed. */
    interface Transfer extends AutoCloseable {
        /** Empty if the table is new, or has to be compared with its whole topic. */
        Optional<Bookmark> bookmark(SyncTable table);

        /** The clock that bookmarks go by. */
        Instant now();

        /**
         * Is called at most once for each table, and not for a derived one, which follows its history.
         *
         * @param whole whether it will get all rows, so that a row which it lacks is gone
         */
        Stage stage(SyncTable table, boolean whole);

        /**
         * Merges the stages, and commits each table's rows together with its bookmark.
         *
         * @throws NotReady if the rows do not fit the job file, or would overlap
         */
        List<Synced> commit(Map<SyncTable, Bookmark> bookmarks);

        @Override
        void close();
    }
}
