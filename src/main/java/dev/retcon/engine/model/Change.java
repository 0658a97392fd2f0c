package dev.retcon.engine.model;

import org.jspecify.annotations.Nullable;

/**
 * One change to one key at one time. Every input format ends in these.
 *
 * @param patch empty for a delete and an erase
 * @param origin only where the table has lineage, and never on the delete that ends an imported row
 * @param detail what only a few changes have
 * @param movedFrom the change's own time, if {@code sequence_wins} has moved it to a later one
 */
public record Change(
        Position position,
        Kind kind,
        Patch patch,
        @Nullable Origin origin,
        @Nullable Detail detail,
        @Nullable Moment movedFrom) {
    public Change(Position position, Kind kind, Patch patch, @Nullable Origin origin) {
        this(position, kind, patch, origin, null, null);
    }

    /** Further facts that only a few changes have. A change has at most one. */
    public sealed interface Detail permits Imported, Erasure, Restated, Ending {}

    /**
     * Marks the second copy of an extract's dated row, which stands at the time when the extract was taken. The row's
     * own time is the first part of that copy's sequence.
     */
    public enum Restated implements Detail {
        ROW
    }

    /** Null unless this is a row that was read with {@code until}, or the end of one. */
    public @Nullable Imported imported() {
        return detail instanceof Imported row ? row : null;
    }

    /** Whether its patch gives values to columns. */
    public boolean holdsRow() {
        return kind == Kind.PARTIAL || kind == Kind.FULL || kind == Kind.COLUMNS || kind == Kind.RESTORE;
    }

    public Change with(Patch edits, @Nullable Origin source) {
        return new Change(position, kind, edits, source, detail, movedFrom);
    }

    public Change with(Ending ending) {
        return new Change(position, kind, patch, origin, ending, movedFrom);
    }

    /** At its own time, as it was read. */
    public Change unmoved() {
        if (movedFrom == null) {
            return this;
        }
        Position own = new Position(movedFrom.time(), movedFrom.nanos(), position.sequence(), position.place());
        return new Change(own, kind, patch, origin, detail, null);
    }

    public Change movedTo(Moment later) {
        Position moved = new Position(later.time(), later.nanos(), position.sequence(), position.place());
        return new Change(moved, kind, patch, origin, detail, movedFrom == null ? position.moment() : movedFrom);
    }

    /** The same change, with its place marked as one on a broker that the job has left. */
    public Change leftBehind() {
        Position there = new Position(
                position.time(),
                position.nanos(),
                position.sequence(),
                position.place().leftBehind());
        return new Change(there, kind, patch, origin, detail, movedFrom);
    }

    /** Whether it stands for the end of an imported row. */
    public boolean isEnd() {
        return position.nanos() == Position.AHEAD;
    }

    /** What the change does to its key. */
    public enum Kind {
        /** Patches the row. If the key is gone, it patches an empty row. */
        PARTIAL,
        /** Replaces the row. */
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
