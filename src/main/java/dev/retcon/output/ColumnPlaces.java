package dev.retcon.output;

import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a row's values in the order of the declared columns. For one thread. */
final class ColumnPlaces {
    private final Map<String, Integer> placeOfName = new HashMap<>();
    private final int columns;
    private Row last = Row.EMPTY;

    /** For each name of the last row, its column; negative if it is not declared. */
    private int[] places = new int[0];

    ColumnPlaces(List<String> declared) {
        // Names that are read from the state are interned too, so a look-up finds its entry by identity.
        declared.forEach(name -> placeOfName.put(name.intern(), placeOfName.size()));
        columns = declared.size();
    }

    /** A new array, with null for each column that has no value. */
    @Nullable
    Value[] of(Row row) {
        if (!row.sharesNamesWith(last)) {
            places = new int[row.size()];
            Arrays.setAll(places, i -> placeOfName.getOrDefault(row.name(i), -1));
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
