package dev.retcon.sync.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.ColumnType;
import dev.retcon.config.OwnColumn;
import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import dev.retcon.read.Sorter;
import dev.retcon.sync.Stage;
import dev.retcon.sync.TypedValues;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The news for one table, in its types and sorted by rank. What does not fit in memory is on disk. */
final class IcebergStage implements Stage {
    private final RowLayout layout;
    private final boolean whole;
    private final Consumer<String> misfits;
    private final Map<String, ColumnType> types;
    private final List<String> identity;
    private final Sorter entries = new Sorter();
    private boolean isEmpty = true;
    private boolean removes;
    private boolean hasTooLarge;
    private @Nullable Long allEndAt;

    /** @param misfits is told the columns in which an audit row loses a value of an earlier type */
    IcebergStage(RowLayout layout, boolean whole, Consumer<String> misfits) {
        this.layout = layout;
        this.whole = whole;
        this.misfits = misfits;
        types = layout.wanted().columns();
        identity = layout.wanted().identity();
    }

    @Override
    public void add(Stage.Effect effect, Cells cells) {
        @Nullable Object[] row = new Object[layout.size()];
        boolean fits = true;
        int index = 0;
        int declared = 0;
        for (Map.Entry<String, ColumnType> column : types.entrySet()) {
            Literal value = cells.values().get(column.getKey());
            if (value != null) {
                declared++;
                if (!value.equals(Cells.NULL)) {
                    row[index] = typed(column.getValue(), value);
                    fits &= row[index] != null || isDispensable(column.getKey());
                }
            }
            index++;
        }
        isEmpty = false;
        removes |= effect == Stage.Effect.REMOVE;
        hasTooLarge |= cells.values().containsKey(OwnColumn.TOO_LARGE) && !cells.isNull(OwnColumn.TOO_LARGE);
        switch (effect) {
            case PUT ->
                put(
                        fits ? Tag.PUT : Tag.MISFIT,
                        row,
                        declared == cells.values().size() ? Optional.empty() : undeclared(cells));
            case REMOVE -> add(Tag.REMOVE, row);
            case END -> entries.add(Tag.END.entry(layout.versionRank(row), layout, row));
            case END_ALL -> allEndAt = layout.knownTo(row);
            case FORGET -> entries.add(Tag.FORGET.entry(layout.keyRank(row), layout, row));
        }
    }

    void add(Tag tag, @Nullable Object[] row) {
        entries.add(tag.entry(layout.rank(row), layout, row));
    }

    @Override
    public void close() {}

    Sorter entries() {
        return entries;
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
        return isEmpty;
    }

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

    private void put(Tag tag, @Nullable Object[] row, Optional<String> undeclared) {
        List<byte[]> entry = tag.entry(layout.rank(row), layout, row);
        entries.add(undeclared
                .map(name -> List.of(entry.get(0), entry.get(1), name.getBytes(UTF_8)))
                .orElse(entry));
    }

    private Optional<String> undeclared(Cells cells) {
        return cells.values().keySet().stream()
                .filter(name -> !types.containsKey(name) && !cells.isNull(name))
                .findFirst();
    }

    /** A log keeps the values from before a column was retyped, and no rebuild mends those. */
    private boolean isDispensable(String column) {
        boolean dispensable = layout.wanted().isAudit() && !identity.contains(column);
        if (dispensable) {
            misfits.accept(column);
        }
        return dispensable;
    }

    private static @Nullable Object typed(ColumnType type, Literal value) {
        Object typed = TypedValues.read(type, value);
        return typed != null && IcebergColumns.isDecimalAsText(type) ? value.text() : typed;
    }
}
