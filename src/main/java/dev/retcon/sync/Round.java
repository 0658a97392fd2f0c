package dev.retcon.sync;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Brings the copies of one table of the job up to the ends of their topics. */
final class Round {
    private final Job job;
    private final Target target;
    private final Target.Store store;
    private final TopicTap tap;
    private final SyncListener listener;

    /** The read took so long that it may have missed a tombstone. */
    private static final class TooSlow extends Exception {
        private static final long serialVersionUID = 1L;
    }

    /** @param job with the broker that the tap is connected to */
    Round(Job job, Target target, Target.Store store, TopicTap tap, SyncListener listener) {
        this.job = job;
        this.target = target;
        this.store = store;
        this.tap = tap;
        this.listener = listener;
    }

    /** @param whole whether to compare all rows, even where the bookmarks can be trusted */
    void run(List<SyncTable> tables, boolean whole) {
        // A missing topic ends the round before any table is altered.
        for (SyncTable table : tables) {
            if (tap.end(table.topic()).isEmpty()) {
                throw NotReady.missing(table.topic());
            }
        }
        try (Target.Transfer transfer = store.begin(tables, tap)) {
            Map<String, Optional<Bookmark>> stored = new HashMap<>();
            for (SyncTable table : tables) {
                // A topic is read once even if it feeds two tables, so their bookmarks count only if they are equal.
                stored.merge(
                        table.topic(),
                        whole && !table.isAudit() ? Optional.empty() : transfer.bookmark(table),
                        (one, other) -> one.filter(any -> one.equals(other)));
            }
            Map<String, Bookmark> read = new HashMap<>();
            Map<SyncTable, Bookmark> reached = new LinkedHashMap<>();
            for (SyncTable table : tables) {
                if (!table.isDerived()) {
                    read.put(
                            table.topic(), read(table, stored.getOrDefault(table.topic(), Optional.empty()), transfer));
                }
                reached.put(table, Objects.requireNonNull(read.get(table.topic())));
            }
            transfer.commit(reached).forEach(listener::synced);
        } catch (TooSlow e) {
            run(tables, true);
        }
    }

    private Bookmark read(SyncTable table, Optional<Bookmark> stored, Target.Transfer transfer) throws TooSlow {
        String topic = table.topic();
        TopicFeed feed = new TopicFeed(table.table(), table.source(), tap, listener);
        Instant began = transfer.now();
        Cursor end = feed.end();
        Optional<Bookmark> inLog = stored.filter(bookmark ->
                bookmark.cursor().leadsTo(end) && !tap.hasNewer(topic, bookmark.newest(), bookmark.cursor()));
        if (inLog.isPresent() && inLog.get().cursor().equals(end)) {
            return new Bookmark(end, inLog.get().newest(), began);
        }
        Cursor start = feed.start();
        Optional<Bookmark> unexpired = inLog.filter(bookmark -> start.leadsTo(bookmark.cursor()));
        if (table.isAudit()) {
            try (Stage stage = transfer.stage(table, false)) {
                AuditFeed audit = new AuditFeed(table, feed, tap, stage, listener);
                Cursor reached = unexpired
                        .map(bookmark -> audit.follow(bookmark.cursor()))
                        .or(() -> stored.map(lost -> audit.bridge(lost, job)))
                        .orElseGet(audit::begin);
                return new Bookmark(reached, newest(feed, stored), began);
            }
        }
        Duration life = tap.tombstoneLife(topic);
        Optional<Bookmark> trusted = unexpired.filter(bookmark -> bookmark.outlives(life, began));
        if (stored.isPresent() && trusted.isEmpty()) {
            String finding = inLog.isPresent() ? " may have lost tombstones" : " was made anew or cut back";
            listener.notice(topic + finding + " since the last sync, so every row of " + target.schema() + "."
                    + table.name() + " is compared.");
        }
        Cursor reached;
        try (Stage stage = transfer.stage(table, trusted.isEmpty())) {
            reached = feed.copy(trusted.map(Bookmark::cursor).orElse(start), stage);
        }
        if (trusted.isPresent() && !trusted.get().outlives(life, transfer.now())) {
            throw new TooSlow();
        }
        return new Bookmark(reached, newest(feed, trusted), began);
    }

    private static long newest(TopicFeed feed, Optional<Bookmark> before) {
        return Math.max(feed.newest(), before.map(Bookmark::newest).orElse(0L));
    }
}
