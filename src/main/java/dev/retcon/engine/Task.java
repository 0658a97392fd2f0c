package dev.retcon.engine;

import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.timeline.ends.Close;

/**
 * Something that has yet to reach every key of a table. The names of its components and kinds are stored.
 *
 * @param name an order's id, or the place of a close
 */
public record Task(Kind kind, String name) {
    /** What the keys have to meet. */
    public enum Kind {
        UNDO,
        CLOSE,
        PRUNE,
        /** Takes each key to the table's present settings, whose number is the name. */
        EDIT,
        /** Puts on record each erasure that only the state knows. */
        ERASURES
    }

    public static final Task ERASURES = new Task(Kind.ERASURES, "");

    static Task of(Undo undo) {
        return new Task(Kind.UNDO, undo.id());
    }

    static Task of(Close close) {
        LogPlace place = close.place();
        return new Task(
                Kind.CLOSE,
                place.input() + "/" + place.partition() + "/" + place.offset() + "/" + place.element() + "/"
                        + place.arrival());
    }
}
