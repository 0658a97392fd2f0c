package dev.retcon.engine.timeline.rows;

import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Value;
import dev.retcon.engine.rules.Sources;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the table's row from those of its sources, in one pass over the sorted names of all. */
public final class Merge {
    private Merge() {}

    /** Null if no source that keeps the key present has it. */
    public static @Nullable Row of(List<SourceRow> rows, Sources sources) {
        for (int source = 0; source < rows.size(); source++) {
            if (rows.get(source).present() && sources.keepsPresent(source)) {
                return rows.size() == 1
                        ? rows.get(0).row()
                        : merge(rows.stream().map(SourceRow::visible).toArray(Row[]::new), sources);
            }
        }
        return null;
    }

    private static Row merge(Row[] rows, Sources sources) {
        String[] names = new String[Stream.of(rows).mapToInt(Row::size).sum()];
        Value[] values = new Value[names.length];
        int[] next = new int[rows.length];
        int size = 0;
        for (String name = lowest(rows, next); name != null; name = lowest(rows, next)) {
            int winner = -1;
            for (int source = 0; source < rows.length; source++) {
                if (next[source] < rows[source].size()
                        && rows[source].name(next[source]).equals(name)) {
                    if (winner < 0 || sources.outranks(source, winner, name)) {
                        winner = source;
                        values[size] = rows[source].value(next[source]);
                    }
                    next[source]++;
                }
            }
            names[size++] = name;
        }
        return new Row(Arrays.copyOf(names, size), Arrays.copyOf(values, size));
    }

    /** The first name that has yet to be taken from some row. */
    private static @Nullable String lowest(Row[] rows, int[] next) {
        String lowest = null;
        for (int source = 0; source < rows.length; source++) {
            String name = next[source] < rows[source].size() ? rows[source].name(next[source]) : null;
            if (name != null && (lowest == null || Members.NAME_ORDER.compare(name, lowest) < 0)) {
                lowest = name;
            }
        }
        return lowest;
    }
}
