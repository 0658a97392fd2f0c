package dev.retcon.engine.model;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Why a version has ended. On a delete, it says more than that the key was deleted.
 *
 * @param mergedInto the survivor's id, for a merge
 */
public record Ending(Why why, @Nullable String mergedInto) implements Change.Detail {
    public static final Ending CHANGED = new Ending(Why.CHANGED, null);
    public static final Ending FILTERED = new Ending(Why.FILTERED, null);

    private static final Ending DELETED = new Ending(Why.DELETED, null);
    private static final Ending MISSING = new Ending(Why.MISSING, null);
    private static final Ending ENDED = new Ending(Why.ENDED, null);

    /** Where several changes end a key at one time, the reason that is listed first counts. */
    public enum Why {
        MERGED,
        DELETED,
        FILTERED,
        ENDED,
        MISSING,
        CHANGED;

        /** As {@code _end_reason} has it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The ending that a delete or an end gives. */
    public static Ending of(Change gone) {
        if (gone.detail() instanceof Ending stated) {
            return stated;
        }
        if (gone.kind() == Change.Kind.END) {
            return MISSING;
        }
        return gone.isEnd() || gone.imported() != null ? ENDED : DELETED;
    }

    /** The merge of one key into another. The survivor's id is the key column in which they differ. */
    public static Ending ofMerge(Key gone, Key survivor) {
        List<Literal> id = survivor.values();
        int column = id.size() - 1;
        while (column > 0 && id.get(column).equals(gone.values().get(column))) {
            column--;
        }
        return new Ending(Why.MERGED, id.get(column).text());
    }

    /** The one that counts, of this and another of the same time. */
    public Ending or(@Nullable Ending other) {
        return other == null || why.compareTo(other.why) <= 0 ? this : other;
    }
}
