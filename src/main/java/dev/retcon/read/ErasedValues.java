package dev.retcon.read;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.OutputTopic;
import dev.retcon.output.audit.KnownRow;
import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Takes the values that may be erased out of what is read from a table's outputs. The rows and records stay, with their keys and
 * times, so a log still replays.
 */
final class ErasedValues {
    private final Table table;

    /** When each key was last erased by an order, in epoch milliseconds. */
    private final Map<Key, Long> ordered = new HashMap<>();

    /** The keys whose rows the job has yet to put right. Until then, any of their values may be inherited from an erased change. */
    private final Set<Key> pending = new HashSet<>();

    private final boolean heedsLog;

    /** Knows of no order.
     *
     * @param heedsLog whether a log's ERASE records hide the values of the records before them */
    ErasedValues(Table table, boolean heedsLog) {
        this.table = table;
        this.heedsLog = heedsLog;
    }

    /** Must be read ahead of the outputs, or an erase could count as done whose records were not seen. */
    static ErasedValues of(Job job, Table table) {
        ErasedValues values = new ErasedValues(table, true);
        List<OrderHistory.Entry> entries = OrderLog.read(job).entries().stream()
                .filter(entry -> entry.order() instanceof Erase erase
                        && erase.table().equals(table.name())
                        && erase.changesRows())
                .toList();
        Optional<OrderProgress> progress =
                entries.isEmpty() ? Optional.empty() : new JobProgress(Commits.readStable(job)).orderProgress();
        for (OrderHistory.Entry entry : entries) {
            Erase erase = (Erase) entry.order();
            boolean done =
                    progress.filter(sofar -> entry.offset() < sofar.read()).isPresent();
            for (String json : erase.keys()) {
                values.ordered.merge(new Key(json), erase.at(), Math::max);
                if (!done) {
                    values.pending.add(new Key(json));
                }
            }
        }
        return values;
    }

    boolean anyPending() {
        return !pending.isEmpty();
    }

    List<Cells> inRows(List<Cells> rows, Output output) {
        return pending.isEmpty()
                ? rows
                : new MappedList<>(rows, row -> pending.contains(keyOf(row)) ? emptied(row, output) : row);
    }

    /**
     * Empties each record of an erased key from before its erase, unless that left the record's row standing. A row that had
     * been replaced or undone by then may hold erased values, whatever its time.
     *
     * @param hasErase whether the log has an ERASE record
     */
    List<Cells> inLog(List<Cells> log, Output output, boolean hasErase) {
        if (ordered.isEmpty() && !(hasErase && heedsLog)) {
            return log;
        }
        BitSet hidden = new BitSet();
        Set<Key> erasedLater = new HashSet<>();
        Set<List<Literal>> replaced = new HashSet<>();
        for (int i = log.size() - 1; i >= 0; i--) {
            Cells record = log.get(i);
            Key key = keyOf(record);
            if (record.is(Action.ERASE) || wasOrderedAfter(key, record)) {
                erasedLater.add(key);
            }
            if (record.is(Action.INSERT) || record.is(Action.DELETE)) {
                boolean stood = !erasedLater.contains(key)
                        || (replaced.add(record.get(table.identity(output.rows()))) && record.is(Action.INSERT));
                hidden.set(i, !stood || pending.contains(key));
            }
        }
        return MappedList.byIndex(log.size(), i -> hidden.get(i) ? emptied(log.get(i), output) : log.get(i));
    }

    /** Whether a row that the log has no ERASE record for may hold erased values all the same. */
    boolean hides(KnownRow known) {
        Key key = keyOf(known.row());
        Long at = ordered.get(key);
        return pending.contains(key)
                || (at != null && known.to() != null && TimeUnit.MICROSECONDS.toMillis(known.to()) <= at);
    }

    Cells inKnown(KnownRow known, Output output) {
        return hides(known) ? emptied(known.row(), output) : known.row();
    }

    private boolean wasOrderedAfter(Key key, Cells record) {
        Long at = ordered.get(key);
        return at != null
                && Instant.parse(record.get(OwnColumn.RECORDED_AT).text()).toEpochMilli() <= at;
    }

    private Key keyOf(Cells row) {
        return Key.of(row.get(table.key()));
    }

    private Cells emptied(Cells row, Output output) {
        row.values()
                .keySet()
                .removeIf(column -> !column.equals(Cause.HEADER) && !OutputTopic.outlastsValues(table, output, column));
        return row;
    }
}
