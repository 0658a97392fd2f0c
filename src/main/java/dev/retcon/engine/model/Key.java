package dev.retcon.engine.model;

import java.util.ArrayList;
import java.util.List;

/**
 * What tells one entity of a table from another.
 *
 * @param json the key columns' values as a compact JSON array, spelled as a row writes them: {@code ["c1",7]}
 */
public record Key(String json) {
    public static Key of(List<Literal> values) {
        StringBuilder json = new StringBuilder();
        for (Literal value : values) {
            json.append(json.isEmpty() ? '[' : ',').append(value);
        }
        return new Key(json.append(']').toString());
    }

    public List<Literal> values() {
        List<Literal> values = new ArrayList<>(1);
        boolean quoted = false;
        int start = 1;
        int i = start;
        while (i < json.length()) {
            char c = json.charAt(i);
            if (c == '"') {
                quoted = !quoted;
            } else if (!quoted && (c == ',' || c == ']')) {
                values.add(Literal.ofJson(json.substring(start, i)));
                start = i + 1;
            }
            i += c == '\\' ? 2 : 1;
        }
        return values;
    }
}
