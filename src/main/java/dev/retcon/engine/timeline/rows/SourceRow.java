package dev.retcon.engine.timeline.rows;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Row;
import org.jspecify.annotations.Nullable;

/**
 * What one source says of a key.
 *
 * @param row if the source no longer has the key, its last fields, which a restore brings back
 * @param imported when the last full row started, if it was imported with an end; only that row's end still counts
 */
public record SourceRow(boolean present, Row row, @Nullable Moment imported) {
    /** Before the source's first change. */
    public static final SourceRow NONE = new SourceRow(false, Row.EMPTY, null);

    /** Whether the change makes no step, as the end of an imported row that a later full row has replaced does not. */
    public boolean voids(Change change) {
        Moment start = change.imported();
        return switch (change.kind()) {
            case MERGE, SPARED -> true;
            case END -> !present;
            default -> start != null && change.isEnd() && !start.equals(imported);
        };
    }

    public SourceRow then(Change change) {
        Patch patch = change.patch();
        return switch (change.kind()) {
            case PARTIAL -> new SourceRow(true, Patching.merge(visible(), patch), imported);
            case FULL -> new SourceRow(true, Patching.replace(visible(), patch), importedAfter(change));
            case RESTORE -> new SourceRow(true, Patching.merge(row, patch), imported);
            case DELETE, END -> new SourceRow(false, row, imported);
            case ERASE, MERGE, SPARED -> throw new IllegalArgumentException("Not folded: " + change.kind());
        };
    }

    /** The values that it offers to the table's row. */
    public Row visible() {
        return present ? row : Row.EMPTY;
    }

    /** A row of the same start leaves the end standing: one export may have it open, and the next one closed. */
    private @Nullable Moment importedAfter(Change full) {
        return imported != null && imported.equals(full.position().moment()) ? imported : full.imported();
    }
}
