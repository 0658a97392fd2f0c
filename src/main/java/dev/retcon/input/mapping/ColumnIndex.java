package dev.retcon.input.mapping;

import dev.retcon.engine.text.ByName;
import dev.retcon.engine.text.Names;
import dev.retcon.input.value.Fields;
import java.util.BitSet;
import java.util.Map;

/** Tells which columns a row may feed, so that a change of two fields does not look for a hundred. For one thread. */
final class ColumnIndex {
    private final BitSet unindexed = new BitSet();
    private final ByName<int[]> byField;

    /** @param fields by a column's number, the one field that feeds it. A column that is not here may be in any row */
    ColumnIndex(int columns, Map<Integer, String> fields) {
        unindexed.set(0, columns);
        fields.keySet().forEach(unindexed::clear);
        byField = new ByName<>(sent -> fields.entrySet().stream()
                .filter(field -> Names.alike(field.getValue(), sent))
                .mapToInt(Map.Entry::getKey)
                .toArray());
    }

    BitSet columnsOf(Fields row) {
        BitSet columns = (BitSet) unindexed.clone();
        for (int i = 0; i < row.size(); i++) {
            for (int column : byField.get(row.name(i), i)) {
                columns.set(column);
            }
        }
        return columns;
    }
}
