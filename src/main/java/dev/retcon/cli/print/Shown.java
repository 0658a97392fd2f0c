package dev.retcon.cli.print;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import org.jspecify.annotations.Nullable;

/**
 * A user's value on a page.
 *
 * @param kind its class in the style sheet
 * @param start of long text, which is folded and opens on a click
 */
record Shown(String kind, String text, @Nullable String start) {
    private static final int MAX_CHARACTERS = 80;

    static Shown of(Literal value) {
        if (value.equals(Cells.NULL)) {
            return none("null");
        }
        return value.text().isEmpty() ? none("empty") : of(value.text());
    }

    static Shown of(String text) {
        String start = Escapes.shortened(text, MAX_CHARACTERS);
        return new Shown("value", text, start.equals(text) ? null : start);
    }

    static Shown time(Literal time) {
        return new Shown("time", TimeAxis.label(time), null);
    }

    static Shown none(String word) {
        return new Shown("none", word, null);
    }
}
