package dev.retcon.engine.model;

import dev.retcon.engine.text.JsonText;
import java.util.Arrays;
import java.util.Comparator;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Named things in the order of their names, in two arrays: rows are small, and a fold makes one for each change. */
public abstract sealed class Members<T> permits Row, Patch {
    /** The order of columns and of an object's members. Stored rows depend on it. */
    public static final Comparator<String> NAME_ORDER = Members::compareNames;

    final String[] names;
    private final T[] values;

    Members(String[] names, T[] values) {
        this.names = names;
        this.values = values;
    }

    public int size() {
        return names.length;
    }

    public String name(int index) {
        return names[index];
    }

    public T value(int index) {
        return values[index];
    }

    /** A copy of the values by index. */
    public T[] values() {
        return values.clone();
    }

    public @Nullable T get(String name) {
        int index = Arrays.binarySearch(names, name, NAME_ORDER);
        return index < 0 ? null : values[index];
    }

    /** By code point, as other languages sort; Java's own order puts surrogate pairs before U+E000. */
    private static int compareNames(String left, String right) {
        if (left.equals(right)) {
            return 0;
        }
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Members<?> members
                && getClass() == members.getClass()
                && Arrays.equals(values, members.values)
                && Arrays.equals(names, members.names);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(names) + Arrays.hashCode(values);
    }

    /** For a row, this is its JSON. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(",", "{", "}");
        for (int i = 0; i < names.length; i++) {
            text.add(JsonText.quote(names[i]) + ":" + values[i]);
        }
        return text.toString();
    }
}
