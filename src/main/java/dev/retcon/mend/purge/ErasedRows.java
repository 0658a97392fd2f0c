package dev.retcon.mend.purge;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.output.Action;
import dev.retcon.output.Cells;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The records of an output that may hold erased values: all rows of an erased key that had been taken back or replaced by then. */
final class ErasedRows implements OutputPurge.Rule {
    private final OutputPurge output;
    private final Set<Key> erased;
    private final Map<Place, Trail> trails = new HashMap<>();

    private record Place(int partition, Key key) {}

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

    ErasedRows(OutputPurge output, Set<Key> erased) {
        this.output = output;
        this.erased = erased;
    }

    @Override
    public void follow(Key key, InputRecord record) {
        Cells row = erased.contains(key) ? output.rowOf(record) : null;
        if (row == null) {
            return;
        }
        Trail trail = trailOf(key, record);
        if (!output.isLog() || row.is(Action.INSERT)) {
            trail.standing.put(output.identity(row), record.offset());
        } else if (row.is(Action.DELETE)) {
            trail.standing.remove(output.identity(row));
        } else if (row.is(Action.ERASE)) {
            trail.standingAtErase = new HashSet<>(trail.standing.values());
            trail.erasedAt = record.offset();
        }
    }

    @Override
    public boolean takes(Key key, InputRecord record) {
        return erased.contains(key) && trailOf(key, record).hasOutlived(record.offset());
    }

    private Trail trailOf(Key key, InputRecord record) {
        return trails.computeIfAbsent(new Place(record.partition(), key), first -> new Trail());
    }
}
