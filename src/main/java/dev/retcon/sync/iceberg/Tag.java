package dev.retcon.sync.iceberg;

/** What a {@link PackedRow} is there for in a merge. */
enum Tag {
    /** A row of a file that is written again. */
    STORED,
    /** The times of a row in a file that stays, which the new rows of its key must not overlap. */
    NEIGHBOUR,
    /** A new row. It names a column if it has a value there, and the job file does not declare that. */
    PUT,
    /** A new row with a value that does not fit its column. That matters only if no later record replaces it. */
    MISFIT,
    /** The identity of a row that is gone. */
    REMOVE,
    /** As {@code Stage.Effect.END}. */
    END,
    /** As {@code Stage.Effect.FORGET}. */
    FORGET
}
