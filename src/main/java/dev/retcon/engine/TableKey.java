package dev.retcon.engine;

import dev.retcon.engine.model.Key;

/**
 * What Flink's state is keyed by, as the one string {@code customer["c1"]}. A table's name has no bracket. The string's
 * bytes and hash are part of every savepoint.
 */
public record TableKey(String table, Key key) {
    public static TableKey parse(String text) {
        int bracket = text.indexOf('[');
        return new TableKey(text.substring(0, bracket), new Key(text.substring(bracket)));
    }

    public String text() {
        return table + key.json();
    }
}
