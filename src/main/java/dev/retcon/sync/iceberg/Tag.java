package dev.retcon.sync.iceberg;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an entry of a merge is. An entry is a rank, an encoded row that starts with its tag, and maybe a column's name. */
enum Tag {
    /** A row of a file that is written again. */
    STORED,
    /** The times of a row in a file that stays, which the new rows of its key must not overlap. */
    NEIGHBOUR,
    /** A new row. It names a column if it has a value there, and the job file does not declare that. */
    PUT,
    /** A new row with a value that does not fit its column. That matters only if no later record replaces it. */
    MISFIT,
    REMOVE,
    END,
    FORGET;

    private static final List<Tag> ALL = List.of(values());

    static Tag of(List<byte[]> entry) {
        return ALL.get(entry.get(1)[0]);
    }

    @SuppressWarnings("EnumOrdinal") // Entries do not outlive the process.
    List<byte[]> entry(byte[] rank, RowLayout layout, @Nullable Object[] row) {
        return List.of(rank, layout.encode(ordinal(), row));
    }
}
