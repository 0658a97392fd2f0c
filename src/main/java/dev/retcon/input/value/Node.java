package dev.retcon.input.value;

import dev.retcon.engine.model.Edit;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A value of a record. A field that is absent has no node, and one that is null has {@link #NULL}. */
public sealed interface Node permits Leaf, Fields, Items, Node.Null, Node.Counted, Node.Marker {
    Node NULL = new Null();

    /** A field that is there, and has no value. */
    record Null() implements Node {}

    /**
     * A number whose source says what it counts, such as days or milliseconds since the epoch.
     *
     * @param shown what a column without a type gets
     * @param instant null for a date or a time of day, which have no zone
     * @param isWallClock whether the source gave no zone, so that the instant holds only in UTC: see {@link WallClocks}
     */
    record Counted(Leaf shown, Leaf count, @Nullable Instant instant, boolean isWallClock) implements Node {
        public Counted(Leaf shown, Leaf count, @Nullable Instant instant) {
            this(shown, count, instant, false);
        }
    }

    /** Stands for a value that the source did not send: it is unchanged, or follows from a diff. */
    record Marker(Edit edit) implements Node {}

    /** Marks a number as a time since the epoch. Anything else stays as it is, for its reader to judge. */
    static @Nullable Node sinceEpoch(@Nullable Node node, TimeUnit unit) {
        Leaf count = node instanceof Leaf leaf ? Numbers.of(leaf) : null;
        Instant instant = count == null ? null : Epoch.instant(count, unit);
        return count == null || instant == null ? node : new Counted(count, count, instant);
    }

    /** The text, number or boolean that a node shows, if it is one of these. */
    static @Nullable Leaf scalar(@Nullable Node node) {
        if (node instanceof Leaf leaf) {
            return leaf;
        }
        return node instanceof Counted counted ? counted.shown() : null;
    }

    /** Whether the source has left the value out because it did not change. */
    static boolean isUnchanged(Node node) {
        return node instanceof Marker marker && marker.edit() instanceof Edit.Keep;
    }

    /** Whether the node is absent, null, or text of nothing but spaces. */
    static boolean isBlank(@Nullable Node node) {
        return node == null || node instanceof Null || (node instanceof Leaf leaf && leaf.isBlank());
    }
}
