package dev.retcon.timeline;

import dev.retcon.model.Change;
import dev.retcon.model.Moment;
import dev.retcon.model.Origin;
import dev.retcon.model.Patch;
import dev.retcon.model.Row;
import org.jspecify.annotations.Nullable;

/**
 * How a key stands after the changes of one time.
 *
 * @param origin that of the step's first record
 * @param row if the key is gone, its last fields, which a restore brings back
 * @param imported when the last full row started, if it was imported with an end; only that row's end still counts
 */
public record Step(
        long time,
        @Nullable Origin origin,
        boolean present,
        Row row,
        @Nullable Moment imported) {
    /** Before a key's first change. */
    public static final Step NONE = new Step(Long.MIN_VALUE, null, false, Row.EMPTY, null);

    /** Whether the change is the end of an imported row that a later full row has replaced, or an erase has dropped. */
    boolean voids(Change change) {
        Moment start = change.imported();
        return start != null && change.isEnd() && !start.equals(imported);
    }

    Step then(Change change) {
        long next = change.position().time();
        Origin first = next == time && origin != null ? origin : change.origin();
        Row visible = present ? row : Row.EMPTY;
        Patch patch = change.patch();
        return switch (change.kind()) {
            case PARTIAL -> new Step(next, first, true, Patching.merge(visible, patch), imported);
            case FULL -> new Step(next, first, true, Patching.replace(visible, patch), importedAfter(change));
            case RESTORE -> new Step(next, first, true, Patching.merge(row, patch), imported);
            case DELETE -> new Step(next, first, false, row, imported);
            case ERASE -> throw new IllegalArgumentException("An erase drops changes and is not folded");
        };
    }

    /** A row of the same start leaves the end standing: one export may have it open, and the next one closed. */
    private @Nullable Moment importedAfter(Change full) {
        return imported != null && imported.equals(full.position().moment()) ? imported : full.imported();
    }
}
