package dev.retcon.mend.purge;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.mend.purge.Outline.Piece;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import dev.retcon.output.RowCodec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records of an output that may hold erased values. Those are all rows of an erased key that had been taken back
 * or replaced by the time of its erase. An upsert topic loses them as by compaction, and a log keeps them without values.
 */
final class OutputPurge {
    private final Table table;
    private final Output output;
    private final RowCodec codec;
    private final Outliner outliner;
    private final Set<String> keptColumns;

    /** One key's records in one partition. */
    private static final class Trail {
        /** The offset of the record that says what each row is now, by what tells the rows apart. */
        private final Map<List<Literal>, Long> standing = new HashMap<>();

        private @Nullable Set<Long> standingAtErase;
        private long erasedAt = Long.MAX_VALUE;

        /** Where no ERASE record says when the key was erased, all goes that no longer stands. */
        boolean hasOutlived(long offset) {
            if (standingAtErase == null) {
                standingAtErase = new HashSet<>(standing.values());
            }
            return offset < erasedAt && !standingAtErase.contains(offset);
        }
    }

    private record Place(int partition, Key key) {}

    OutputPurge(Job job, Table table, Output output) {
        this.table = table;
        this.output = output;
        codec = RowCodec.of(table, output);
        outliner = new Outliner(job, output.topic());
        keptColumns = new HashSet<>(table.key());
        keptColumns.addAll(OwnColumn.LOG);
        if (output.rows() == Output.Rows.HISTORY) {
            keptColumns.addAll(table.names().values());
        }
    }

    Edits search(Set<Key> erased, PurgeReader reader) {
        boolean retracts = output.style() == Output.Style.RETRACT;
        Map<TopicPartition, Long> ends = reader.ends(output.topic());
        Map<Place, Trail> trails = new HashMap<>();
        reader.committed(ends, record -> {
            Trail trail = trailOf(record, erased, trails);
            if (trail != null) {
                follow(trail, record, retracts);
            }
        });
        Edits edits = new Edits(output.topic(), record -> retracts ? withoutValues(record) : null);
        reader.all(Map.of(), ends, record -> {
            Trail trail = record.value() == null ? null : trailOf(record, erased, trails);
            if (trail != null && trail.hasOutlived(record.offset()) && (!retracts || hasValues(record))) {
                edits.add(record);
            }
        });
        return edits;
    }

    private @Nullable Trail trailOf(InputRecord record, Set<Key> erased, Map<Place, Trail> trails) {
        Cells cells = read(record.key());
        Key key = cells == null ? null : Key.of(cells.get(table.key()));
        return key != null && erased.contains(key)
                ? trails.computeIfAbsent(new Place(record.partition(), key), first -> new Trail())
                : null;
    }

    private void follow(Trail trail, InputRecord record, boolean retracts) {
        Cells row = read(retracts ? record.value() : record.key());
        if (row == null) {
            return;
        }
        List<Literal> identity = row.get(table.identity(output.rows()));
        if (!retracts || row.is(Action.INSERT)) {
            trail.standing.put(identity, record.offset());
        } else if (row.is(Action.DELETE)) {
            trail.standing.remove(identity);
        } else if (row.is(Action.ERASE)) {
            trail.standingAtErase = new HashSet<>(trail.standing.values());
            trail.erasedAt = record.offset();
        }
    }

    private boolean hasValues(InputRecord record) {
        Cells row = read(record.value());
        return row != null
                && (row.is(Action.INSERT) || row.is(Action.DELETE))
                && row.values().keySet().stream()
                        .anyMatch(column -> !keptColumns.contains(column) && !row.isNull(column));
    }

    /** The bytes are edited, so that the record keeps its schema, its revision and its time. */
    private InputRecord withoutValues(InputRecord record) {
        Outline outline = Objects.requireNonNull(outliner.ofValue(record));
        Piece row = output.schema() == Output.Schema.CONNECT ? outline.root().unwrapped() : outline.root();
        Set<Piece> values = Outline.noPieces();
        row.parts().stream()
                .filter(column -> !keptColumns.contains(column.name()))
                .forEach(values::add);
        return record.with(record.key(), outline.without(values), record.headers());
    }

    private @Nullable Cells read(byte @Nullable [] keyOrValue) {
        return keyOrValue == null ? null : codec.read(keyOrValue);
    }
}
