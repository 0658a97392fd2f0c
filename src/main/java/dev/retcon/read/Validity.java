package dev.retcon.read;

import dev.retcon.config.Input;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.rules.Rules;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import org.jspecify.annotations.Nullable;

/** Tells when a history row is valid, whatever its table calls the columns, and as far as it writes them. */
public final class Validity {
    private final Table table;
    private final String fromColumn;
    private final @Nullable String toColumn;
    private final @Nullable String currentColumn;
    private final Literal openEnd;
    private final boolean keysCanEnd;

    public Validity(Table table) {
        this.table = table;
        fromColumn = table.validFromColumn();
        toColumn = table.names().get(OwnColumn.VALID_TO);
        currentColumn = table.names().get(OwnColumn.IS_CURRENT);
        openEnd = table.openEnd() == null ? Cells.NULL : TimeText.of(table.timeType(), table.openEnd());
        keysCanEnd = !table.rules().keepWhen().columns().isEmpty()
                || table.inputs().stream().anyMatch(Validity::canEndKeys);
    }

    public Literal from(Cells version) {
        return version.get(fromColumn);
    }

    /** Null where the row has no end or does not say. */
    public @Nullable Literal to(Cells version) {
        if (toColumn == null
                || version.isNull(toColumn)
                || version.get(toColumn).equals(openEnd)) {
            return null;
        }
        return version.get(toColumn);
    }

    /**
     * When a version gave way to the next or to a delete, as far as the rows tell; null if it is open.
     *
     * @param next the key's following version
     */
    public @Nullable Literal end(Cells version, @Nullable Cells next) {
        if (next != null && !tellsGaps()) {
            return from(next);
        }
        return isCurrent(version) || !tellsCurrent() ? null : to(version);
    }

    /** False also where the row does not say. */
    public boolean isCurrent(Cells version) {
        return currentColumn != null ? version.isTrue(currentColumn) : tellsCurrent() && to(version) == null;
    }

    public boolean tellsCurrent() {
        return currentColumn != null || tellsGaps();
    }

    /** Whether the column is one of the user's values: neither a key column nor Retcon's. */
    public boolean isValue(String column) {
        return !table.key().contains(column) && !table.names().containsValue(column) && !OwnColumn.LOG.contains(column);
    }

    boolean tellsEnd() {
        return toColumn != null;
    }

    /** Whether a row's end is the time at which its values stopped being true. */
    boolean tellsGaps() {
        return tellsEnd() && !endsAtLastStep();
    }

    /** @param next the key's following version, which is all there is to go by where rows have no end */
    boolean covers(Cells version, @Nullable Cells next, Literal time) {
        Literal end = tellsEnd() || next == null ? to(version) : from(next);
        if (Cells.compare(time, from(version)) < 0) {
            return false;
        }
        int order = end == null ? -1 : Cells.compare(time, end);
        return order < 0 || (order == 0 && tellsEnd() && endsAtLastStep());
    }

    /**
     * Whether the version may have ended in a delete that the rows do not show, because they have no end. A key's last version
     * that is not current was deleted, whatever the job file says today.
     */
    boolean mayHideDelete(Cells version, @Nullable Cells next) {
        return !tellsEnd() && !isCurrent(version) && (keysCanEnd || (next == null && tellsCurrent()));
    }

    /** Every format but plain JSON has deletes of its own. */
    private static boolean canEndKeys(Input input) {
        return input.format() != Input.Format.JSON
                || input.mayClose()
                || input.deleteWhen() != null
                || input.until() != null
                || input.tombstones() == Input.Tombstones.DELETE;
    }

    private boolean endsAtLastStep() {
        return table.rules().validTo() == Rules.ValidTo.LAST_SEEN;
    }
}
