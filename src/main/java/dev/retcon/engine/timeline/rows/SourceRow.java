package dev.retcon.engine.timeline.rows;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Ending;
import dev.retcon.engine.model.Imported;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Row;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one source says of a key.
 *
 * @param row if the source no longer has the key, its last fields, which a restore brings back
 * @param imported the rows from {@code until} that no later row has replaced. Only their ends still count
 * @param ending why the source last lost the key. Null while it has the key, and in formats 1 and 2
 */
public record SourceRow(
        boolean present,
        Row row,
        List<Imported> imported,
        @Nullable Ending ending) {
    /** Before the source's first change. */
    public static final SourceRow NONE = new SourceRow(false, Row.EMPTY, List.of(), null);

    /** Whether the change does not count here, and so makes no step. */
    public boolean voids(Change change) {
        Imported own = change.imported();
        return switch (change.kind()) {
            case MERGE, SPARED -> true;
            case END -> !present;
            default ->
                own != null
                        && (change.isEnd() ? !stillEnds(own) : change.kind() == Change.Kind.DELETE && !cancels(own));
        };
    }

    public SourceRow then(Change change) {
        Patch patch = change.patch();
        return switch (change.kind()) {
            case PARTIAL -> having(Patching.merge(visible(), patch), imported);
            case FULL -> having(Patching.replace(visible(), patch), importedAfter(change));
            case COLUMNS ->
                having(
                        Patching.replaceColumns(visible(), patch),
                        change.imported() == null ? imported : importedAfter(change));
            case RESTORE -> having(Patching.merge(row, patch), imported);
            case DELETE, END ->
                new SourceRow(false, row, imported, Ending.of(change).or(ending));
            case ERASE, MERGE, SPARED -> throw new IllegalArgumentException("Not folded: " + change.kind());
        };
    }

    /** The values that it offers to the table's row. */
    public Row visible() {
        return present ? row : Row.EMPTY;
    }

    private static SourceRow having(Row row, List<Imported> imported) {
        return new SourceRow(true, row, imported, null);
    }

    private boolean stillEnds(Imported ending) {
        return imported.contains(ending) && imported.stream().noneMatch(other -> other.outlasts(ending));
    }

    /** A row that ends as it starts has no version. It takes away the row that it revises, but not one of its own rank. */
    private boolean cancels(Imported empty) {
        return !imported.contains(empty) && imported.stream().anyMatch(other -> other.isRevisedBy(empty));
    }

    /**
     * A row replaces those that started before it, except that under {@code last_seen} their later ends stay. Of the rows
     * of its own start it replaces only those that it revises, since one export may have a row open, and the next closed.
     */
    private List<Imported> importedAfter(Change full) {
        Imported own = full.imported();
        if (full.isEnd() || (own == null && imported.isEmpty())) {
            return imported;
        }
        Moment start = full.position().moment();
        Stream<Imported> kept = imported.stream()
                .filter(other -> other.start().equals(start)
                        ? own == null || !other.isRevisedBy(own)
                        : other.lastSeen() != null && other.lastSeen() > start.time());
        return Stream.concat(kept, Stream.ofNullable(own)).distinct().toList();
    }
}
