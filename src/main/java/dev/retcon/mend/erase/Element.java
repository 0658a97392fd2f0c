package dev.retcon.mend.erase;

import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.LogPlace;

/**
 * One element of a record, as one key of a table sees it. An element can be about several keys.
 *
 * @param erasure of the key, also where it does not reach this element; {@link Erasure#NONE} if there is none
 */
public record Element(String table, Key key, LogPlace place, Part part, Fate fate, Erasure erasure) {
    /** What has become of the element, or will once the job has read it. */
    public enum Fate {
        /** An erase covers it, whether it had counted, or was rejected, skipped or undone. */
        ERASED,
        /** It erases the key itself. Its values are erased too, but a rebuild needs the record. */
        ERASES,
        /** The table has it in its history. */
        COUNTS,
        /** It is not erased, and was rejected, skipped or undone. */
        UNUSED
    }

    public boolean isErased() {
        return fate == Fate.ERASED || fate == Fate.ERASES;
    }
}
