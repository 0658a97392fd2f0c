package dev.retcon.mend.purge;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The rules for the records of an output that hold the values of pruned versions. */
final class PrunedRows {
    private PrunedRows() {}

    /** @param lastArrival when the change arrived that a key's row at the horizon rests on */
    static OutputPurge.Rule of(
            OutputPurge purge, Table table, Output output, Horizon horizon, ToLongFunction<Key> lastArrival) {
        if (!purge.isLog()) {
            return new Replaced(purge, table, output.rows() == Output.Rows.HISTORY ? horizon : null, new HashMap<>());
        }
        return output.rows() == Output.Rows.HISTORY
                ? new BeforeFirst(purge, table, horizon.time(), new HashMap<>())
                : new Outdated(purge, lastArrival, new HashMap<>(), new HashMap<>());
    }

    /** What is no version starts after every horizon. */
    private static long startOf(Table table, @Nullable Cells row) {
        Long from = row == null ? null : TimeText.read(table.timeType(), row.get(table.validFromColumn()));
        return from == null ? Long.MAX_VALUE : from;
    }

    private record Slot(int partition, ByteBuffer key) {
        Slot(InputRecord record) {
            this(record.partition(), ByteBuffer.wrap(record.key()));
        }
    }

    /**
     * In an upsert topic, what compaction would take in time.
     *
     * @param horizon null for current rows, which do not tell their time
     */
    private record Replaced(
            OutputPurge purge, Table table, @Nullable Horizon horizon, Map<Slot, Long> newest)
            implements OutputPurge.Rule {
        @Override
        public void follow(Key key, InputRecord record) {
            if (mayBePruned(record)) {
                newest.put(new Slot(record), record.offset());
            }
        }

        @Override
        public boolean takes(Key key, InputRecord record) {
            return mayBePruned(record) && record.offset() != newest.getOrDefault(new Slot(record), -1L);
        }

        private boolean mayBePruned(InputRecord record) {
            return horizon == null || startOf(table, purge.rowOf(record)) <= horizon.time();
        }
    }

    /**
     * In a log of the history, the rows that start before the horizon and before their key's first remaining version.
     *
     * @param starts of each key's standing versions from before the horizon
     */
    private record BeforeFirst(OutputPurge purge, Table table, long horizon, Map<Key, TreeSet<Long>> starts)
            implements OutputPurge.Rule {
        @Override
        public void follow(Key key, InputRecord record) {
            Cells row = purge.rowOf(record);
            long start = startOf(table, row);
            if (row != null && start < horizon) {
                TreeSet<Long> standing = starts.computeIfAbsent(key, first -> new TreeSet<>(Set.of(horizon)));
                if (row.is(Action.INSERT)) {
                    standing.add(start);
                } else {
                    standing.remove(start);
                }
            }
        }

        @Override
        public boolean takes(Key key, InputRecord record) {
            TreeSet<Long> standing = starts.get(key);
            return standing != null && startOf(table, purge.rowOf(record)) < standing.first();
        }
    }

    /**
     * In a log of current rows, those that were written before their key's row at the horizon was known, and have been taken back.
     *
     * @param written when each key's last row was
     * @param lastDeletes the offset of the DELETE of each key's last such row
     */
    private record Outdated(
            OutputPurge purge, ToLongFunction<Key> lastArrival, Map<Key, Long> written, Map<Key, Long> lastDeletes)
            implements OutputPurge.Rule {
        @Override
        public void follow(Key key, InputRecord record) {
            Cells row = purge.rowOf(record);
            if (row != null && row.is(Action.INSERT)) {
                written.put(key, record.timestamp());
            } else if (row != null
                    && row.is(Action.DELETE)
                    && written.getOrDefault(key, Long.MAX_VALUE) < lastArrival.applyAsLong(key)) {
                lastDeletes.put(key, record.offset());
            }
        }

        @Override
        public boolean takes(Key key, InputRecord record) {
            return record.offset() <= lastDeletes.getOrDefault(key, -1L);
        }
    }
}
