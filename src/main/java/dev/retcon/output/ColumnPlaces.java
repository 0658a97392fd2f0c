package dev.retcon.output;

import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.text.ByName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a row's values in the order of the declared columns. For one thread. */
final class ColumnPlaces {
    private final ByName<Integer> placeOfName;
    private final int columns;
    private Row last = Row.EMPTY;

    /** For each name of the last row, its column, or -1 if it is not declared. Rows that share their names reuse it. */
    private int[] places = new int[0];

    ColumnPlaces(List<String> declared) {
        Map<String, Integer> all = new HashMap<>();
        declared.forEach(name -> all.put(name, all.size()));
        placeOfName = new ByName<>(name -> all.getOrDefault(name, -1));
        columns = declared.size();
    }

    /** A new array, with null for each column that has no value. */
    @Nullable
    Value[] of(Row row) {
        if (!row.sharesNamesWith(last)) {
            places = new int[row.size()];
            for (int i = 0; i < places.length; i++) {
                places[i] = placeOfName.get(row.name(i));
            }
            last = row;
        }
        @Nullable Value[] placed = new Value[columns];
        for (int i = 0; i < places.length; i++) {
            if (places[i] >= 0) {
                placed[places[i]] = row.value(i);
            }
        }
        return placed;
    }
}
