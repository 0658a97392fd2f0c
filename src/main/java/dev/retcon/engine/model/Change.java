package dev.retcon.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change to one key at one time. Every input format ends in these.
 *
 * @param patch empty for a delete and an erase
 * @param origin only where the table has lineage, and never on the delete that ends an imported row
 * @param imported on a row that was read with {@code until}, and on its end
 * @param movedFrom the change's own time, if {@code sequence_wins} has moved it to a later one
 */
public record Change(
        Position position,
        Kind kind,
        Patch patch,
        @Nullable Origin origin,
        @Nullable Imported imported,
        @Nullable Moment movedFrom) {
    public Change(Position position, Kind kind, Patch patch, @Nullable Origin origin) {
        this(position, kind, patch, origin, null, null);
    }

    /** An erase that no input record has brought. Like any erase it is never stored, so it needs no place of its own. */
    public static Change erase(Moment until, long arrival) {
        LogPlace nowhere = new LogPlace(new InputId("", 0), 0, 0, 0, arrival);
        return new Change(new Position(until.time(), until.nanos(), List.of(), nowhere), Kind.ERASE, Patch.EMPTY, null);
    }

    public Change with(Patch edits, @Nullable Origin source) {
        return new Change(position, kind, edits, source, imported, movedFrom);
    }

    /** At its own time, as it was read. */
    public Change unmoved() {
        if (movedFrom == null) {
            return this;
        }
        Position own = new Position(movedFrom.time(), movedFrom.nanos(), position.sequence(), position.place());
        return new Change(own, kind, patch, origin, imported, null);
    }

    public Change movedTo(Moment later) {
        Position moved = new Position(later.time(), later.nanos(), position.sequence(), position.place());
        return new Change(moved, kind, patch, origin, imported, movedFrom == null ? position.moment() : movedFrom);
    }

    /** Whether it stands for the end of an imported row. */
    public boolean isEnd() {
        return position.nanos() == Position.AHEAD;
    }

    /** What the change does to its key. */
    public enum Kind {
        /** Patches the row, or nothing if the key is gone. */
        PARTIAL,
        /** Patches nothing. */
        FULL,
        /** A full row of an input with {@code include}. It replaces the columns that it names, and leaves the others. */
        COLUMNS,
        DELETE,
        /** Patches the row, or the last one that the key had. */
        RESTORE,
        /** Drops every change up to and including this time. */
        ERASE,
        /** Other keys were merged into this one, and are erased with it. They are the patch's names. It changes no row. */
        MERGE,
        /** An extract lacks the key, or its source was truncated. It deletes, and is void if the key is gone already. */
        END,
        /** An extract has the key, but no row for it that counts at the extract's time. It changes no row. */
        SPARED
    }
}
