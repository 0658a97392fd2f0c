package dev.retcon.engine.model;

import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The edits of one change by column, or by member for an object: a JSON Merge Patch (RFC 7396). */
public final class Patch extends Members<Edit> implements Edit {
    public static final Patch EMPTY = new Patch(new String[0], new Edit[0]);

    /** Takes over both arrays. The names must be distinct and in {@link #NAME_ORDER}. */
    public Patch(String[] names, Edit[] edits) {
        super(names, edits);
    }

    /** The same names with other edits. Takes over the array. */
    public Patch with(Edit[] edits) {
        return new Patch(names, edits);
    }

    public static Patch of(Map<String, ? extends Edit> edits) {
        String[] names = edits.keySet().toArray(new String[0]);
        Arrays.sort(names, NAME_ORDER);
        Edit[] sorted = new Edit[names.length];
        Arrays.setAll(sorted, i -> edits.get(names[i]));
        return new Patch(names, sorted);
    }

    /** The row that holds just these values; null if an edit is no plain value. */
    public @Nullable Row asRow() {
        Value[] values = new Value[size()];
        for (int i = 0; i < values.length; i++) {
            if (!(value(i) instanceof Literal literal)) {
                return null;
            }
            values[i] = literal;
        }
        return new Row(names, values);
    }
}
