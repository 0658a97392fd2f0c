package dev.retcon.engine.timeline.report;

import dev.retcon.engine.model.LogPlace;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why a row was written or taken back. A retract log has it in a header, as {@link #toString} spells it.
 *
 * @param order the id of the order that caused it, or empty
 * @param record the place of the record that caused it, if one did
 */
public record Cause(Kind kind, String order, @Nullable LogPlace record) {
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

    public Cause(Kind kind, String order) {
        this(kind, order, null);
    }

    public static Cause of(Kind kind, LogPlace place) {
        return new Cause(kind, "", place);
    }

    /** Whether a row that is taken back may hold values that must not be written again. */
    public boolean hidesValues() {
        return kind == Kind.ERASE || kind == Kind.PRUNE;
    }

    @Override
    public String toString() {
        String source = record == null ? order : record.spelled();
        return source.isEmpty() ? kind.label : kind.label + " " + source;
    }
}
