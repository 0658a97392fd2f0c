package dev.retcon.input.mapping;

import dev.retcon.engine.text.ByName;
import dev.retcon.engine.text.Names;
import dev.retcon.input.value.Fields;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;

/**
 * Leads from a row's fields straight to the columns that they feed. So a change of two fields does not look for a hundred
 * columns, and a whole row needs no search for any. For one thread.
 */
final class ColumnIndex {
    /**
     * In place of a field's index: the field must be looked up by name, because the column has settings of its own
     * or several fields fit it.
     */
    static final int SEARCH = -1;

    private final BitSet unindexed = new BitSet();
    private final ByName<int[]> byField;
    private final BitSet fed = new BitSet();
    private final int[] fieldOfColumn;

    /** @param fields by a column's number, the one field that feeds it. A column that is not here may be in any row */
    ColumnIndex(int columns, Map<Integer, String> fields) {
        unindexed.set(0, columns);
        fields.keySet().forEach(unindexed::clear);
        fieldOfColumn = new int[columns];
        Arrays.fill(fieldOfColumn, SEARCH);
        byField = new ByName<>(sent -> fields.entrySet().stream()
                .filter(field -> Names.alike(field.getValue(), sent))
                .mapToInt(Map.Entry::getKey)
                .toArray());
    }

    /** The columns that the row may feed. The next call overwrites them. */
    BitSet columnsOf(Fields row) {
        fed.clear();
        fed.or(unindexed);
        for (int field = 0; field < row.size(); field++) {
            for (int column : byField.get(row.name(field))) {
                fieldOfColumn[column] = fed.get(column) ? SEARCH : field;
                fed.set(column);
            }
        }
        return fed;
    }

    /** For one of those columns, the index of its field in that row, or {@link #SEARCH}. */
    int fieldOf(int column) {
        return fieldOfColumn[column];
    }
}
