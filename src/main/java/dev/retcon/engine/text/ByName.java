package dev.retcon.engine.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Remembers what follows from a column's name. Undeclared names come from the input, so it keeps only so many. */
public final class ByName<T> {
    private static final int MAX_NAMES = 4096;
    private static final int MAX_NAME_LENGTH = 256;

    private final Function<String, T> derive;
    private final Map<String, Entry<T>> entries = new HashMap<>();

    /** The last name at each index. Most rows have the columns of the row before, and need no look-up. */
    private final List<Entry<T>> recent = new ArrayList<>();

    private record Entry<T>(String name, T value) {}

    public ByName(Function<String, T> derive) {
        this.derive = derive;
    }

    /** @param index where the name stands in its row */
    public T get(String name, int index) {
        if (index < recent.size() && recent.get(index).name.equals(name)) {
            return recent.get(index).value;
        }
        return name.length() > MAX_NAME_LENGTH ? derive.apply(name) : lookUp(name, index);
    }

    private T lookUp(String name, int index) {
        if (entries.size() == MAX_NAMES) {
            entries.clear();
        }
        Entry<T> entry = entries.computeIfAbsent(name, unused -> new Entry<>(name, derive.apply(name)));
        if (index < recent.size()) {
            recent.set(index, entry);
        } else if (index == recent.size()) {
            recent.add(entry);
        }
        return entry.value;
    }
}
