package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import dev.retcon.output.audit.Forgetting;
import dev.retcon.output.audit.KnownRow;
import dev.retcon.output.audit.KnownRows;
import dev.retcon.read.known.KnownLog;
import dev.retcon.read.known.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that a table has held since some time on the clock, out of its retract log. Such times are in microseconds. */
public final class KnownHistory {

    /** What writes all rows of a table to a log that it has only now been given. */
    private static final Set<String> FILLS = Stream.of(Cause.Kind.EDIT, Cause.Kind.REPAIR, Cause.Kind.REBUILD)
            .map(kind -> new Cause(kind, "").toString())
            .collect(Collectors.toSet());

    private final Table table;
    private final Output log;
    private final long knownAt;
    private final long since;
    private final OutputReader logged;

    private final KnownLog records;

    private Statement.Write first = new Statement.Write(Statement.NEVER, null);

    private boolean hasForgotten;

    /** Receives the rows that had not been taken back at the time asked for, key by key. */
    interface Listener {
        /** @param withdrawnBy the cause of the record that has ended the row */
        void row(KnownRow row, @Nullable String withdrawnBy);

        /** The key of this record has since been erased or pruned. */
        default void forgot(Cells record) {}
    }

    /**
     * Reads the log, and if its start has expired also the rows as they are now.
     *
     * @throws Refusal if the log does not reach back to that time
     */
    public KnownHistory(Table table, Output.Rows rows, @Nullable Key key, long knownAt, RecordSource source) {
        this.table = table;
        this.knownAt = knownAt;
        log = Listings.output(table, rows, Output.Style.RETRACT)
                .orElseThrow(() -> new Refusal("The table " + table.name() + " has no output with rows: "
                        + rows.name().toLowerCase(Locale.ROOT) + " and style: retract, so nothing tells what it held"
                        + " earlier. Add one, and start the job again. You can then go back to that start."));
        Output upserts = Listings.output(table, rows, Output.Style.UPSERT).orElse(null);
        logged = new OutputReader(table, log, key);
        OutputReader standing = upserts == null ? logged : new OutputReader(table, upserts, key);
        records = new KnownLog(
                table, bytes -> asVersion(logged.reparse(bytes)), bytes -> asVersion(standing.reparse(bytes)));
        since = source.completeSince(log, upserts);
        if (since != KnownRows.ALWAYS) {
            if (upserts == null) {
                throw new Refusal(
                        "The start of " + log.topic() + " has expired, and no upsert output holds the rows"
                                + " that were written there, so no earlier time can be shown. Add one, and start the job again.");
            }
            requireReach(since, "The start of " + log.topic() + " has expired.");
            standing.forEach(
                    source,
                    (row, bytes, isTombstone, cause) -> records.addStanding(asVersion(row), bytes, isTombstone));
        }
        logged.forEach(source, (record, bytes, isTombstone, cause) -> addLogged(record, bytes, cause));
        if (source.completeSince(log, upserts) != since) {
            throw new Refusal("A part of " + log.topic() + " has expired while it was read. Try again.");
        }
        if (since == KnownRows.ALWAYS && key == null && first.cause() != null && FILLS.contains(first.cause())) {
            requireReach(first.at(), "The table is older than " + log.topic() + ".");
        }
    }

    /** The rows as they stood at that time, by key and start. */
    public List<Cells> rows() {
        return rows(new ErasedValues(table, true));
    }

    List<Cells> rows(ErasedValues erased) {
        RowSorter sorted = new RowSorter();
        forEach((known, withdrawnBy) -> {
            if (known.isKnownAt(knownAt)) {
                Cells row = erased.inKnown(known, log);
                if (log.rows() == Output.Rows.CURRENT) {
                    row.values().remove(table.validFromColumn());
                }
                sorted.add(row.get(table.identity(log.rows())), row.toString().getBytes(UTF_8));
            }
        });
        return sorted.drainRows();
    }

    /** It can be called only once. */
    void forEach(Listener out) {
        KnownRows.Listener listener = new KnownRows.Listener() {
            @Override
            public void row(KnownRow row) {
                if (row.to() == null || row.to() > knownAt) {
                    out.row(row, row.endCause());
                }
            }

            @Override
            public void forgot(Cells record, Forgetting forgetting) {
                if (forgetting.at() > knownAt) {
                    hasForgotten = true;
                    out.forgot(record);
                }
            }
        };
        try (records) {
            records.fold(since, listener);
        }
    }

    /** What the reader of the rows should know, once they have been gone through. */
    List<String> notes() {
        List<String> notes = new ArrayList<>(logged.notes());
        if (hasForgotten) {
            notes.add("Rows that an erase or a prune has covered since then are left out.");
        }
        if (since == KnownRows.ALWAYS && knownAt < first.at() && first.at() != Statement.NEVER) {
            notes.add("The first of these rows was written only at " + spell(first.at()) + ".");
        }
        return notes;
    }

    static String spell(long micros) {
        return TimeText.of(TimeType.TIMESTAMP, micros).text();
    }

    private void requireReach(long earliest, String reason) {
        if (knownAt < earliest) {
            throw new Refusal(reason + " The earliest time that can be shown is " + spell(earliest)
                    + ". To keep all from now on, use `retcon sync --audit`.");
        }
    }

    private void addLogged(Cells record, byte[] value, @Nullable String cause) {
        long at = record.revision();
        if (at < first.at()) {
            first = new Statement.Write(at, cause);
        }
        records.addLogged(asVersion(record), value, cause);
    }

    /** A key's current rows follow each other like the rows of one version. */
    private Cells asVersion(Cells row) {
        if (log.rows() == Output.Rows.CURRENT) {
            row.values().put(table.validFromColumn(), TimeText.of(table.timeType(), 0));
        }
        return row;
    }
}
