package dev.retcon.sync;

import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Brings the history and the current rows of one table up to the ends of their topics, in one transaction. */
final class Round {
    /**
     * During a long read, compaction may remove a record because a newer one has arrived past the end of the read. So the
     * read goes on to the new end, in at most this many passes.
     */
    private static final int PASSES = 3;

    private final Database database;
    private final Catalog catalog;
    private final Claim claim;
    private final TopicTap tap;
    private final SyncListener listener;

    /**
     * What has been read of one topic.
     *
     * @param stage null if the topic has nothing new
     */
    private record Read(@Nullable Stage stage, Bookmark bookmark, boolean extraColumns) {}

    /** The read took so long that it may have missed a tombstone. */
    private static final class TooSlow extends Exception {
        private static final long serialVersionUID = 1L;
    }

    Round(Database database, Catalog catalog, Claim claim, TopicTap tap, SyncListener listener) {
        this.database = database;
        this.catalog = catalog;
        this.claim = claim;
        this.tap = tap;
        this.listener = listener;
    }

    /** @param whole whether to compare all rows, even where the bookmarks can be trusted */
    void run(List<SqlTable> tables, boolean whole) throws SQLException, IOException {
        Map<String, Optional<Bookmark>> bookmarks = new HashMap<>();
        // A missing topic ends the round before any table is altered.
        tables.forEach(table -> end(table.source().topic()));
        claim.begin();
        for (SqlTable table : tables) {
            // A topic is read once even if it feeds both tables, so their bookmarks count only if they are equal.
            bookmarks.merge(
                    table.source().topic(), catalog.widen(table), (one, other) -> one.filter(any -> one.equals(other)));
        }
        claim.commit();
        claim.begin();
        try {
            copy(tables, whole ? Map.of() : bookmarks);
        } catch (TooSlow e) {
            database.rollback();
            run(tables, true);
        }
    }

    private void copy(List<SqlTable> tables, Map<String, Optional<Bookmark>> bookmarks)
            throws SQLException, IOException, TooSlow {
        Map<String, Read> reads = new HashMap<>();
        List<Synced> results = new ArrayList<>();
        for (SqlTable table : tables) {
            String topic = table.source().topic();
            if (!table.isDerived()) {
                reads.put(topic, read(table, bookmarks.getOrDefault(topic, Optional.empty())));
            }
        }
        for (SqlTable table : tables) {
            Read read = Objects.requireNonNull(reads.get(table.source().topic()));
            results.add(
                    read.stage() == null
                            ? new Synced(table.toString(), 0, 0)
                            : merge(table, read.stage(), read.extraColumns()));
            catalog.save(table, read.bookmark());
        }
        claim.commit();
        results.forEach(listener::synced);
    }

    private Read read(SqlTable table, Optional<Bookmark> stored) throws SQLException, IOException, TooSlow {
        String topic = table.source().topic();
        Instant began = database.now();
        Cursor end = end(topic);
        Optional<Bookmark> inLog = stored.filter(bookmark ->
                bookmark.cursor().leadsTo(end) && !tap.hasNewer(topic, bookmark.newest(), bookmark.cursor()));
        if (inLog.isPresent() && inLog.get().cursor().equals(end)) {
            return new Read(null, new Bookmark(end, inLog.get().newest(), began), false);
        }
        Cursor start = tap.start(topic).orElseThrow(() -> missing(topic));
        Duration life = tap.tombstoneLife(topic);
        Optional<Bookmark> trusted =
                inLog.filter(bookmark -> start.leadsTo(bookmark.cursor()) && bookmark.outlives(life, began));
        if (stored.isPresent() && trusted.isEmpty()) {
            String finding = inLog.isPresent() ? " may have lost tombstones" : " was made anew or cut back";
            listener.notice(topic + finding + " since the last sync, so every row of " + table + " is compared.");
        }
        Stage stage = new Stage(database, table, trusted.isEmpty());
        CopyRows rows = new CopyRows(table);
        Cursor reached;
        try (OutputStream out = stage.open()) {
            reached =
                    chase(topic, trusted.map(Bookmark::cursor).orElse(start), end, record -> write(rows, record, out));
        }
        if (trusted.isPresent() && !trusted.get().outlives(life, database.now())) {
            throw new TooSlow();
        }
        rows.warnings().forEach(listener::notice);
        stage.compact();
        long newest = Math.max(rows.newest(), trusted.map(Bookmark::newest).orElse(0L));
        return new Read(stage, new Bookmark(reached, newest, began), rows.sawExtraColumns());
    }

    private Cursor chase(String topic, Cursor start, Cursor firstEnd, Consumer<ConsumerRecord<byte[], byte[]>> out) {
        Cursor reached = start;
        Cursor end = firstEnd;
        for (int pass = 0; pass < PASSES && !reached.equals(end); pass++) {
            tap.read(topic, reached, end, out);
            reached = end;
            end = end(topic);
            if (!reached.leadsTo(end)) {
                throw new NotReady("The topic " + topic + " was replaced while it was read.");
            }
        }
        return reached;
    }

    private void write(CopyRows rows, ConsumerRecord<byte[], byte[]> record, OutputStream out) {
        try {
            rows.write(record, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        listener.reading(record.topic(), rows.records());
    }

    private Synced merge(SqlTable table, Stage read, boolean extraColumns) throws SQLException {
        Stage stage = table.isDerived() ? read.pick(table) : read;
        String topic = table.source().topic();
        boolean isNew = !catalog.has(table);
        if (isNew) {
            catalog.create(table);
        }
        List<String> edits = catalog.edits(table);
        List<String> undeclared = extraColumns ? stage.undeclared() : List.of();
        if (!undeclared.isEmpty()) {
            String finding = "Rows of " + topic + " have columns that the job file does not declare: "
                    + String.join(", ", undeclared) + ".";
            if (!edits.isEmpty()) {
                throw outOfLine(finding);
            }
            listener.notice(finding + " " + table + " gets them once it does.");
        }
        Synced result;
        try {
            result = stage.merge(catalog.settle(table, edits, extraColumns && stage.hasTooLarge()));
        } catch (SQLException e) {
            if (DatabaseFault.isAboutAValue(e)) {
                throw outOfLine("Rows of " + topic + " do not fit the types in the job file.");
            }
            throw e;
        }
        if (stage.leavesOverlap()) {
            throw new NotReady("Versions in " + topic + " overlap, so " + table + " stays as it is. That passes when a"
                    + " repair or a rebuild has ended. If none is under way, run `retcon repair JOB --write`.");
        }
        if (isNew) {
            catalog.index(table);
        }
        return result;
    }

    private Cursor end(String topic) {
        return tap.end(topic).orElseThrow(() -> missing(topic));
    }

    private static NotReady outOfLine(String finding) {
        return new NotReady(finding + " Run `retcon rebuild JOB --write`, or undo the edit of the job file.");
    }

    private static NotReady missing(String topic) {
        return new NotReady("There is no topic " + topic + " yet. `retcon run` makes it.");
    }
}
