package dev.retcon.sync;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import dev.retcon.output.audit.Forgetting;
import dev.retcon.output.audit.KnownRow;
import dev.retcon.output.audit.KnownRows;
import dev.retcon.read.Sorter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.apache.kafka.common.header.Header;

/**
 * Stages what a retract log has gained for an audit table. That table outlasts the log, so it is never compared with
 * anything, and only added to.
 *
 * <p>If the log does not go on where the table left off, the table starts afresh at the time from which the log is complete.
 * Its known rows end then, and the history as it stood at that time follows.
 */
final class AuditFeed {
    private static final byte[] NONE = {};

    private final SyncTable audit;
    private final Table table;
    private final TopicTap tap;
    private final SyncListener listener;
    private final TopicFeed log;
    private final TopicFeed history;

    /** Where an entry of the sort comes from. An entry is its rank, one of these, a record's bytes and its cause. */
    private enum Source {
        LOG,
        ROW,
        TOMBSTONE
    }

    AuditFeed(SyncTable audit, TopicFeed log, TopicTap tap, SyncListener listener) {
        this.audit = audit;
        this.log = log;
        this.tap = tap;
        this.listener = listener;
        table = audit.table();
        Output upserts = SyncTable.output(table, Output.Rows.HISTORY, Output.Style.UPSERT)
                .orElseThrow();
        history = new TopicFeed(table, upserts, tap, listener);
    }

    /** Goes on from a place that is still in the log, and returns how far it has read. */
    Cursor follow(Cursor from, Stage stage) {
        try (Sorter sorter = new Sorter()) {
            Cursor reached = readLog(from, sorter);
            fold(sorter, KnownRows.ALWAYS, new Stager(stage, true, LongUnaryOperator.identity()));
            return reached;
        }
    }

    /** @param lost how far the table has come, if it has rows */
    Cursor begin(Optional<Bookmark> lost, Stage stage) {
        Cursor start = log.start();
        long copied = lost.map(bookmark -> micros(bookmark.newest() + 1)).orElse(KnownRows.ALWAYS);
        long since = Math.max(
                copied,
                tap.completeSince(audit.topic(), start).map(AuditFeed::micros).orElse(copied));
        try (Sorter sorter = new Sorter()) {
            if (since != KnownRows.ALWAYS) {
                readHistory(sorter);
                listener.notice(
                        lost.isEmpty()
                                ? "The start of " + audit.topic() + " has expired, so " + audit.name() + " begins at "
                                        + spell(since).text() + "."
                                : audit.topic() + " does not go on where " + audit.name()
                                        + " left off. That table lacks what happened"
                                        + " between " + spell(copied).text() + " and "
                                        + spell(since).text()
                                        + ", also any erase or prune, whose rows you must delete from it.");
            }
            Cursor reached = readLog(start, sorter);
            if (lost.isPresent()) {
                stage.add(Stage.Effect.END_ALL, new Cells(Map.of(audit.knownTo(), spell(since))));
            }
            // An erase that the table has missed must also cover the rows that end only now.
            fold(sorter, since, new Stager(stage, false, at -> at < copied ? at : Math.max(at, since + 1)));
            return reached;
        }
    }

    /** The log is read afterwards, and must have each record that was committed together with one of these. */
    private void readHistory(Sorter sorter) {
        history.read(
                history.start(),
                (record, row) -> sorter.add(
                        record.value() == null
                                ? entry(row, Source.TOMBSTONE, record.key(), NONE)
                                : entry(row, Source.ROW, record.value(), NONE)));
        if (!tap.awaitOpenTransactions(audit.topic())) {
            throw new NotReady(audit.name() + " can begin only when the open transaction in " + audit.topic()
                    + " has ended. Start the job, or try again later.");
        }
    }

    private Cursor readLog(Cursor from, Sorter sorter) {
        return log.read(from, (record, row) -> {
            Header cause = record.headers().lastHeader(Cause.HEADER);
            sorter.add(entry(
                    row, Source.LOG, record.value(), cause == null || cause.value() == null ? NONE : cause.value()));
        });
    }

    private List<byte[]> entry(Cells row, Source source, byte[] bytes, byte[] cause) {
        return List.of(KnownRows.rank(table, row), source.name().getBytes(UTF_8), bytes, cause);
    }

    private void fold(Sorter sorter, long since, Stager stager) {
        KnownRows rows = new KnownRows(table, since, stager);
        for (List<byte[]> entry : sorter) {
            Source source = Source.valueOf(new String(entry.get(1), UTF_8));
            if (source == Source.LOG) {
                rows.add(log.cells(entry.get(2)), entry.get(3).length == 0 ? null : new String(entry.get(3), UTF_8));
            } else {
                rows.addStanding(history.cells(entry.get(2)), source == Source.ROW);
            }
        }
        rows.finish();
    }

    private static long micros(long millis) {
        return millis * 1000;
    }

    private static Literal spell(long micros) {
        return TimeText.of(TimeType.TIMESTAMP, micros);
    }

    private final class Stager implements KnownRows.Listener {
        private final Stage stage;
        private final boolean follows;
        private final LongUnaryOperator reach;
        private final Set<String> columns = audit.columns().keySet();

        /** @param reach from the time of an erase or a prune to the time before which it covers the table's own rows */
        Stager(Stage stage, boolean follows, LongUnaryOperator reach) {
            this.stage = stage;
            this.follows = follows;
            this.reach = reach;
        }

        @Override
        public void row(KnownRow known) {
            Map<String, Literal> row = known.row().values();
            row.keySet().retainAll(columns);
            row.put(audit.knownFrom(), spell(known.from()));
            row.put(audit.knownTo(), known.to() == null ? Cells.NULL : spell(known.to()));
            row.put(audit.cause(), known.cause() == null ? Cells.NULL : Literal.ofText(known.cause()));
            stage.add(Stage.Effect.PUT, known.row());
        }

        @Override
        public void ended(Cells record, long at) {
            if (follows) {
                stage.add(Stage.Effect.END, mark(record, record.get(table.validFromColumn()), at));
            }
        }

        @Override
        public void forgot(Cells record, Forgetting forgetting) {
            Long limit = forgetting.startsBefore();
            Literal from = limit == null ? Cells.NULL : TimeText.of(table.timeType(), limit);
            stage.add(Stage.Effect.FORGET, mark(record, from, reach.applyAsLong(forgetting.at())));
        }

        private Cells mark(Cells record, Literal validFrom, long knownTo) {
            Cells mark = Cells.ofKey(table, Key.of(record.get(table.key())));
            mark.values().put(table.validFromColumn(), validFrom);
            mark.values().put(audit.knownTo(), spell(knownTo));
            return mark;
        }
    }
}
