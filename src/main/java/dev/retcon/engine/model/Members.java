package dev.retcon.engine.model;

import dev.retcon.engine.text.JsonText;
import java.util.Arrays;
import java.util.Comparator;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Named things in the order of their names, in two arrays. A fold makes a row for each change, so a patched row shares
 * its names and all unchanged values with the row before it. Comparing and encoding rows rely on that to skip work.
 */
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
        return get(name, 0);
    }

    /** @param likely where the name is looked for first, since the rows of one key mostly have the same columns */
    public @Nullable T get(String name, int likely) {
        int index = indexOf(name, likely);
        return index < 0 ? null : values[index];
    }

    /** Negative if the name is absent. */
    public int indexOf(String name, int likely) {
        return likely < names.length && names[likely].equals(name)
                ? likely
                : Arrays.binarySearch(names, name, NAME_ORDER);
    }

    /** Whether both share one array of names, as a row does with those that were patched from it. */
    public boolean sharesNamesWith(Members<?> other) {
        return names == other.names;
    }

    /** By code point, as other languages sort. Java's own order is faster, but puts surrogate pairs before U+E000. */
    private static int compareNames(String left, String right) {
        return hasPairs(left) || hasPairs(right)
                ? Arrays.compare(left.codePoints().toArray(), right.codePoints().toArray())
                : left.compareTo(right);
    }

    /** This is cheap for the usual name: the JDK counts the code points of Latin-1 text without reading it. */
    private static boolean hasPairs(String text) {
        return text.codePointCount(0, text.length()) < text.length();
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
