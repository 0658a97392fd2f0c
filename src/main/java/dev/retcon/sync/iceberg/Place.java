package dev.retcon.sync.iceberg;

import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.sync.Bookmark;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has come. It is stored in the summary of each snapshot that a sync commits. A copy in the table's
 * properties serves once another engine has compacted the table and expired those snapshots.
 *
 * @param watched how far the retract log has been searched for erases; null if the table has no such log
 */
record Place(Bookmark bookmark, @Nullable Cursor watched) {
    private static final String OFFSETS = "retcon.offsets";
    private static final String NEWEST = "retcon.newest";
    private static final String READ_AT = "retcon.read-at";
    private static final String WATCHED = "retcon.log-offsets";

    /** @param outlastsEdits whether the place still holds after another engine has changed rows */
    static Optional<Place> of(Table table, boolean outlastsEdits) {
        for (Snapshot snapshot : SnapshotUtil.currentAncestors(table)) {
            if (snapshot.summary().containsKey(OFFSETS)) {
                return parse(snapshot.summary());
            }
            if (!outlastsEdits && !DataOperations.REPLACE.equals(snapshot.operation())) {
                return Optional.empty();
            }
        }
        return table.currentSnapshot() == null ? Optional.empty() : parse(table.properties());
    }

    Map<String, String> properties() {
        return Map.of(
                OFFSETS, spell(bookmark.cursor()),
                NEWEST, Long.toString(bookmark.newest()),
                READ_AT, bookmark.at().toString(),
                WATCHED, watched == null ? "none" : spell(watched));
    }

    private static Optional<Place> parse(Map<String, String> stored) {
        return cursor(stored.get(OFFSETS))
                .map(cursor ->
                        new Bookmark(cursor, Long.parseLong(stored.get(NEWEST)), Instant.parse(stored.get(READ_AT))))
                .map(bookmark -> new Place(bookmark, cursor(stored.get(WATCHED)).orElse(null)));
    }

    /** The topic's id, a colon, and the next offset of each partition. */
    private static String spell(Cursor cursor) {
        return cursor.topicId() + ":" + StringUtils.join(cursor.offsets(), ',');
    }

    private static Optional<Cursor> cursor(@Nullable String text) {
        return Optional.ofNullable(text)
                .map(spelled -> StringUtils.split(spelled, ":,"))
                .filter(parts -> parts.length > 1)
                .map(parts -> new Cursor(
                        parts[0],
                        Arrays.stream(parts).skip(1).map(Long::valueOf).toList()));
    }
}
