package dev.retcon.engine.text;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers what follows from a column's name. Undeclared names come from the input, so it keeps only so many. */
public final class ByName<T> {
    private static final int MAX_NAMES = 4096;
    private static final int MAX_NAME_LENGTH = 256;

    private final Function<String, T> derive;
    private final Map<String, T> entries = new HashMap<>();

    public ByName(Function<String, T> derive) {
        this.derive = derive;
    }

    public T get(String name) {
        T known = entries.get(name);
        if (known != null) {
            return known;
        }
        T derived = derive.apply(name);
        if (name.length() <= MAX_NAME_LENGTH) {
            if (entries.size() == MAX_NAMES) {
                entries.clear();
            }
            entries.put(name, derived);
        }
        return derived;
    }
}
