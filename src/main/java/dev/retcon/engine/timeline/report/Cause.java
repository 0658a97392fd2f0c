package dev.retcon.engine.timeline.report;

import dev.retcon.engine.model.LogPlace;
import java.util.Locale;

/**
 * Why a row was written or taken back. A retract log has it in a header, as {@link #toString} spells it.
 *
 * @param source the place of a record as {@code topic/partition/offset}, or the id of an order; empty if there is neither
 */
public record Cause(Kind kind, String source) {
    public static final String HEADER = "retcon.cause";

    /** What happened. The names are part of the outputs. */
    public enum Kind {
        CHANGE,
        LATE_CHANGE,
        EXTRACT,
        UNDO,
        EDIT,
        REPAIR,
        REBUILD,
        ERASE,
        PRUNE;

        private final String label = name().toLowerCase(Locale.ROOT);
    }

    public static Cause of(Kind kind, LogPlace place) {
        return new Cause(kind, place.spelled());
    }

    /** Whether a row that is taken back may hold values that must not be written again. */
    public boolean hidesValues() {
        return kind == Kind.ERASE || kind == Kind.PRUNE;
    }

    @Override
    public String toString() {
        return source.isEmpty() ? kind.label : kind.label + " " + source;
    }
}
