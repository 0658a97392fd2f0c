package dev.retcon.mend.repair;

import org.jspecify.annotations.Nullable;

/**
 * One thing that a repair has to write. Public only because Flink serializes it by reflection.
 *
 * @param subject the row that the state wants; if it wants none, the extra row or the erasure
 * @param stale what the topic holds in place of a wanted row
 * @param erasing whether what the topic holds may have erased values in it
 */
public record Difference(Kind kind, Sighting subject, byte @Nullable [] stale, boolean erasing) {
    /** What is wrong. */
    public enum Kind {
        MISSING,
        STALE,
        EXTRA,
        /** An erased key's rows were wrong, so consumers may not have heard of the erase. */
        ERASED
    }

    byte @Nullable [] before() {
        return kind == Kind.EXTRA ? subject.value() : stale;
    }

    byte @Nullable [] after() {
        return kind == Kind.EXTRA ? null : subject.value();
    }
}
