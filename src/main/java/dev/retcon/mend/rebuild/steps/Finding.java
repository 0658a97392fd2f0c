package dev.retcon.mend.rebuild.steps;

import dev.retcon.state.Documents;

/** Something that a rebuild has to write beside the rows, once nothing can be refused any more. */
public record Finding(Kind kind, byte[] document) {
    /** What the document is. */
    public enum Kind {
        /** A record for the rejected topic. */
        REJECTION,
        /** The erase of keys that were merged into an erased one. The orders topic may have it already. */
        ERASE_OF_MERGED,
        /** An erase that the old state knows, and that no record or order gives any more. */
        UNRECORDED_ERASE,
        /** A {@link NewErasure}. */
        NEW_ERASURE,
        /** A {@link Retrial}. */
        RETRIAL
    }

    /** Whether the rebuild has taken in the record at this place of the rejected topic, or rejects it still. */
    public record Retrial(int partition, long offset, boolean taken) {}

    /**
     * An erase that the rebuild carries out in the job's place, so that the job will never tell consumers of it.
     *
     * @param tableKey as {@link dev.retcon.engine.TableKey#text}
     */
    public record NewErasure(String tableKey, long reach) {}

    static Finding of(Kind kind, Object document) {
        return new Finding(kind, Documents.write(document));
    }
}
