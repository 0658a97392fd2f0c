package dev.retcon.output.audit;

import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a history's retract log into the rows that the history has held. An INSERT makes a row known, and the next INSERT
 * or DELETE of its version ends that. The two halves of an update count as one step, so no time falls between them.
 *
 * <p>Where the log's start has expired, no row is known before the time from which the log is complete. A version that
 * was there by then shows in its first DELETE or, if the log never names it, in the history as it is now.
 *
 * <p>It holds one row at a time, so records must come sorted by {@link #rank}, and otherwise in the order of the log.
 */
public final class KnownRows {
    /** Stands for the time from which a log is complete, if none of it is missing. */
    public static final long ALWAYS = Long.MIN_VALUE;

    private final Table table;
    private final long since;
    private final Listener out;
    private final List<Forgetting> forgettings = new ArrayList<>();
    private List<Literal> key = List.of();
    private long version;
    private boolean isLogged;
    private boolean hasEnded;
    private @Nullable KnownRow open;

    /** Receives the rows. The other two methods serve a listener that keeps rows from earlier parts of the log. */
    public interface Listener {
        void row(KnownRow row);

        /** If a kept row of this record's version is still known, that ended at this time. */
        default void ended(Cells record, long at) {}

        /** The kept rows of this record's key must go, as far as they are covered. */
        default void forgot(Cells record, Forgetting forgetting) {}
    }

    /** @param since the time from which the log is complete, or {@link #ALWAYS} */
    public KnownRows(Table table, long since, Listener out) {
        this.table = table;
        this.since = since;
        this.out = out;
    }

    /** Groups records by key and then by version, with a key's ERASE and PRUNE records first. Compare it as bytes. */
    public static byte[] rank(Table table, Cells record) {
        ByteBuilder rank = new ByteBuilder(64);
        table.key().forEach(column -> rank.add(record.get(column).json()).add((byte) 0));
        return (record.isNotice()
                        ? rank
                        : rank.add(record.get(table.validFromColumn()).json()))
                .toBytes();
    }

    /**
     * Takes a record of the history's upsert topic, ahead of the log's records of that version. It is needed only if the
     * log is not complete.
     *
     * @param exists false for a tombstone, whose key stands in for the row
     */
    public void addStanding(Cells row, boolean exists) {
        moveTo(row);
        open = exists ? new KnownRow(row, since, null, null, null) : null;
    }

    public void add(Cells record, @Nullable String cause) {
        long at = Long.parseLong(record.get(OwnColumn.REVISION).text());
        if (record.isNotice()) {
            moveToKey(record);
            Long limit = record.is(Action.PRUNE) ? time(record, table.eraseTimeColumn()) : null;
            Forgetting forgetting = new Forgetting(at, limit);
            forgettings.add(forgetting);
            out.forgot(record, forgetting);
            return;
        }
        moveTo(record);
        boolean inserts = record.is(Action.INSERT);
        if (!isLogged) {
            isLogged = true;
            open = inserts || since == ALWAYS ? null : new KnownRow(record.withoutLog(), since, null, null, null);
        }
        if (inserts || !record.isTrue(OwnColumn.IS_UPDATE)) {
            if (!hasEnded) {
                hasEnded = true;
                out.ended(record, at);
            }
            pass(at, cause);
            open = inserts ? new KnownRow(record.withoutLog(), Math.max(at, since), null, cause, null) : null;
        }
    }

    /** Passes on the last row. */
    public void finish() {
        pass(null, null);
        isLogged = false;
        hasEnded = false;
    }

    private void moveTo(Cells record) {
        moveToKey(record);
        long from = time(record, table.validFromColumn());
        if (from != version) {
            finish();
            version = from;
        }
    }

    private void moveToKey(Cells record) {
        List<Literal> next = record.get(table.key());
        if (!next.equals(key)) {
            finish();
            forgettings.clear();
            key = next;
        }
    }

    private void pass(@Nullable Long to, @Nullable String endCause) {
        boolean isGone = (to != null && to <= since)
                || forgettings.stream().anyMatch(forgetting -> forgetting.covers(version, to));
        if (open != null && !isGone) {
            out.row(new KnownRow(open.row(), open.from(), to, open.cause(), endCause));
        }
        open = null;
    }

    private long time(Cells record, String column) {
        return Objects.requireNonNull(TimeText.read(table.timeType(), record.get(column)));
    }
}
