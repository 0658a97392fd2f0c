package dev.retcon.sync;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.kafka.client.LogReach;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import dev.retcon.output.audit.Forgetting;
import dev.retcon.output.audit.KnownRow;
import dev.retcon.output.audit.KnownRows;
import dev.retcon.read.known.KnownLog;
import java.util.Map;
import java.util.Set;

/**
 * Stages what a retract log has gained for an audit table. That table outlasts the log, so it is never compared with
 * anything, and only added to.
 *
 * <p>If the log does not go on where the table left off, there is a <em>gap</em>, and the table starts afresh at the time from
 * which the log is complete. Its known rows end then, and the history as it stood at that time follows. A key that was erased
 * in the gap loses all its earlier rows.
 */
final class AuditFeed {
    private final SyncTable audit;
    private final Table table;
    private final Set<String> columns;
    private final TopicTap tap;
    private final SyncListener listener;
    private final TopicFeed log;
    private final Output upserts;
    private final TopicFeed history;
    private final Stage stage;

    AuditFeed(SyncTable audit, TopicFeed log, TopicTap tap, Stage stage, SyncListener listener) {
        this.audit = audit;
        this.log = log;
        this.tap = tap;
        this.stage = stage;
        this.listener = listener;
        table = audit.table();
        columns = audit.columns().keySet();
        upserts = SyncTable.output(table, Output.Rows.HISTORY, Output.Style.UPSERT)
                .orElseThrow();
        history = new TopicFeed(table, upserts, tap, listener);
    }

    /** Goes on from a place that is still in the log, and returns how far it has read. */
    Cursor follow(Cursor from) {
        return fold(from, KnownRows.ALWAYS, new Stager() {
            @Override
            public void ended(Cells record, long at) {
                mark(Stage.Effect.END, keyOf(record), record.get(table.validFromColumn()), at);
            }
        });
    }

    /** Fills a new table, and returns how far it has read. */
    Cursor begin() {
        Cursor start = log.start();
        long since = completeSince(start);
        if (since != KnownRows.ALWAYS) {
            listener.notice("The start of " + audit.topic() + " has expired, so " + audit.name() + " begins at "
                    + spell(since).text() + ".");
        }
        return fold(start, since, new Stager());
    }

    /**
     * Goes on after a gap, and returns how far it has read.
     *
     * @param lost how far the table had come
     * @param job with a broker that can be reached
     */
    Cursor bridge(Bookmark lost, Job job) {
        Cursor start = log.start();
        long copied = MILLISECONDS.toMicros(lost.newest() + 1);
        long since = Math.max(copied, completeSince(start));
        // The table's known rows end only at the end of the gap, so an erase or a prune in the gap must reach that far.
        long pastGap = since + 1;
        stage.add(Stage.Effect.END_ALL, StagedRow.of(new Cells(Map.of(audit.knownTo(), spell(since))), columns));
        Cursor reached = fold(start, since, new Stager() {
            @Override
            public void forgot(Cells record, Forgetting forgetting) {
                boolean isNews = forgetting.at() >= copied;
                long at = isNews ? Math.max(forgetting.at(), pastGap) : forgetting.at();
                super.forgot(record, new Forgetting(at, forgetting.startsBefore()));
            }
        });
        MissedErases missed = MissedErases.of(job);
        for (Key key : missed.keysSince(table.name(), lost.at())) {
            // The table may have had another key when the erase was given.
            if (log.isKey(key.values())) {
                mark(Stage.Effect.FORGET, key, Cells.NULL, pastGap);
            }
        }
        listener.notice(audit.topic() + " does not go on where " + audit.name()
                + " left off. That table lacks what happened"
                + " between " + spell(copied).text() + " and " + spell(since).text() + "."
                + (missed.isPruned(table.name())
                        ? " If a prune was among that, delete its versions from the table."
                        : ""));
        return reached;
    }

    private long completeSince(Cursor start) {
        return LogReach.since(tap, audit.topic(), start, upserts.topic())
                .map(MILLISECONDS::toMicros)
                .orElse(KnownRows.ALWAYS);
    }

    private Cursor fold(Cursor from, long since, Stager stager) {
        try (KnownLog records = new KnownLog(table, log::cells, history::cells)) {
            if (since != KnownRows.ALWAYS) {
                readHistory(records);
            }
            Cursor reached =
                    log.read(from, (record, row) -> records.addLogged(row, record.value(), TopicTap.causeOf(record)));
            records.fold(since, stager);
            return reached;
        }
    }

    /** The log is read afterwards, and must have each record that was committed together with one of these. */
    private void readHistory(KnownLog records) {
        history.read(history.start(), (record, row) -> {
            boolean isTombstone = record.value() == null;
            records.addStanding(row, isTombstone ? record.key() : record.value(), isTombstone);
        });
        if (!tap.awaitOpenTransactions(audit.topic())) {
            throw new NotReady(audit.name() + " can begin only when the open transaction in " + audit.topic()
                    + " has ended. Start the job, or try again later.");
        }
    }

    private void mark(Stage.Effect effect, Key key, Literal validFrom, long knownTo) {
        Cells mark = Cells.ofKey(table, key);
        mark.values().put(table.validFromColumn(), validFrom);
        mark.values().put(audit.knownTo(), spell(knownTo));
        stage.add(effect, StagedRow.of(mark, columns));
    }

    private Key keyOf(Cells record) {
        return Key.of(record.get(table.key()));
    }

    private static Literal spell(long micros) {
        return TimeText.of(TimeType.TIMESTAMP, micros);
    }

    /** Stages the rows of the log, and its erases and prunes for the rows that the table has already. */
    private class Stager implements KnownRows.Listener {
        @Override
        public void row(KnownRow known) {
            Map<String, Literal> row = known.row().values();
            row.keySet().retainAll(columns);
            row.put(audit.knownFrom(), spell(known.from()));
            row.put(audit.knownTo(), known.to() == null ? Cells.NULL : spell(known.to()));
            row.put(audit.cause(), known.cause() == null ? Cells.NULL : Literal.ofText(known.cause()));
            stage.add(Stage.Effect.PUT, StagedRow.of(known.row(), columns));
        }

        @Override
        public void forgot(Cells record, Forgetting forgetting) {
            Long limit = forgetting.startsBefore();
            Literal from = limit == null ? Cells.NULL : TimeText.of(table.timeType(), limit);
            mark(Stage.Effect.FORGET, keyOf(record), from, forgetting.at());
        }
    }
}
