package dev.retcon.mend.rebuild.steps;

/**
 * One thing that is known of an input record. {@link RecordJoin} needs those of one {@link #block} together, in the order
 * of their {@link #rank}.
 *
 * @param tableKey of a stored change, as {@link TableKey#text}; otherwise empty
 * @param log the index of its table and topic among the {@link Scope}'s logs; -1 if the table no longer reads the topic
 * @param element of a stored change or a rejection, its place in the record
 */
public record RecordFact(
        Kind kind, String tableKey, int log, int partition, long offset, int element, long arrival, byte[] bytes) {
    /** What is known, and so what the bytes hold. */
    public enum Kind {
        /** The rejected topic has the record. The bytes are an {@link OldRejection}. */
        OLD_REJECTION(0),
        /** It is rejected now. The bytes are the record for the rejected topic. */
        REJECTION(1),
        /** It has been read again. The bytes are all the changes that it gives now. */
        REREAD(2),
        /** The same for a record that the purge has cut. What it gives no changes for is passed over, and not rejected. */
        PURGED(2),
        /** It is still in its topic, but the registry does not give its schema. */
        WITHOUT_SCHEMA(2),
        /** The old state has a change of it, which the bytes hold. */
        STORED(3);

        private final int rank;

        Kind(int rank) {
            this.rank = rank;
        }
    }

    /** The same for a few thousand neighbouring records. It is a number, since those sort fastest. */
    public long block() {
        return (long) log << 44 | (long) partition << 20 | (offset >> 12 & 0xFFFFF);
    }

    public long rank() {
        return 4 * offset + kind.rank;
    }
}
