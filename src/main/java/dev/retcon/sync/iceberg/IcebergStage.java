package dev.retcon.sync.iceberg;

import dev.retcon.config.ColumnType;
import dev.retcon.config.OwnColumn;
import dev.retcon.read.sort.RankSorter;
import dev.retcon.sync.Stage;
import dev.retcon.sync.StagedRow;
import dev.retcon.sync.TypedValues;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The <em>news</em> for one table: what a round has read, in the table's types and sorted by rank. What does not fit in
 * memory is on disk.
 *
 * <p>Rows are packed on another thread while the topic is read, so nothing can be asked of it until it is closed.
 */
final class IcebergStage implements Stage {
    private final RowLayout layout;
    private final boolean whole;
    private final Consumer<String> misfits;
    private final List<String> columns;
    private final List<ColumnType> types;
    private final List<String> identity;
    private final int tooLarge;
    private final PackedRow.Builder packer;
    private final SecondThread thread = new SecondThread();
    private final Set<String> leftNull = new LinkedHashSet<>();
    private final RankSorter sorted = new RankSorter();

    private boolean removes;
    private boolean hasTooLarge;
    private @Nullable Long allEndAt;

    /** @param misfits is told the columns in which an audit row loses a value of an earlier type */
    IcebergStage(RowLayout layout, boolean whole, Consumer<String> misfits) {
        this.layout = layout;
        this.whole = whole;
        this.misfits = misfits;
        columns = List.copyOf(layout.wanted().columns().keySet());
        types = List.copyOf(layout.wanted().columns().values());
        tooLarge = columns.indexOf(OwnColumn.TOO_LARGE);
        packer = new PackedRow.Builder(layout.size());
        identity = layout.wanted().identity();
    }

    @Override
    public void add(Stage.Effect effect, StagedRow row) {
        thread.add(() -> take(effect, row), row.json().length + Integer.BYTES * row.bounds().length);
    }

    void add(PackedRow row) {
        sorted.add(layout.entryOf(row));
    }

    /** The merge has yet to read the rows, so the transfer drops them only when the round ends. */
    @Override
    public void close() {
        thread.close();
        leftNull.forEach(misfits);
    }

    RankSorter sorted() {
        return sorted;
    }

    /** Whether a row that it lacks is gone. */
    boolean isWhole() {
        return whole;
    }

    /** Whether it concerns every row of the table. */
    boolean touchesAll() {
        return whole || allEndAt != null;
    }

    boolean isEmpty() {
        return sorted.isEmpty() && allEndAt == null;
    }

    /** Whether it has a tombstone. */
    boolean removes() {
        return removes;
    }

    boolean hasTooLarge() {
        return hasTooLarge;
    }

    /** When all rows of an audit table stop being known; null if they do not. */
    @Nullable
    Long allEndAt() {
        return allEndAt;
    }

    private void take(Stage.Effect effect, StagedRow row) {
        boolean fits = true;
        for (int i = 0; i < types.size(); i++) {
            fits &= pack(row, i) || isDispensable(columns.get(i));
        }
        if (!row.isNull(tooLarge)) {
            hasTooLarge = true;
        }
        switch (effect) {
            case PUT -> add(packer.build(fits ? Tag.PUT : Tag.MISFIT, row.undeclared()));
            case REMOVE -> {
                removes = true;
                add(packer.build(Tag.REMOVE));
            }
            case END -> add(packer.build(Tag.END));
            case END_ALL -> allEndAt = layout.knownTo(packer.build(Tag.END));
            case FORGET -> add(packer.build(Tag.FORGET));
        }
    }

    /** Returns whether the value fits its type. If not, it is packed as null. */
    private boolean pack(StagedRow row, int column) {
        ColumnType type = types.get(column);
        if (type.kind() == ColumnType.Kind.STRING && row.isPlain() && row.isText(column)) {
            packer.add(row.json(), row.start(column) + 1, row.end(column) - 1);
            return true;
        }
        Object value = row.isNull(column) ? null : TypedValues.read(type, row, column);
        packer.add(
                value != null && IcebergColumns.isDecimalAsText(type) ? row.text(column) : value,
                layout.typeOf(column));
        return value != null || row.isNull(column);
    }

    /** Whether a value that does not fit may become null. A log keeps those from before a column was retyped for good. */
    private boolean isDispensable(String column) {
        boolean dispensable = layout.wanted().isAudit() && !identity.contains(column);
        if (dispensable) {
            leftNull.add(column);
        }
        return dispensable;
    }
}
