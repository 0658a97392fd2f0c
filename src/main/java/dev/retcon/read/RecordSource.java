package dev.retcon.read;

import dev.retcon.config.Output;
import dev.retcon.output.audit.KnownRows;
import org.jspecify.annotations.Nullable;

/** Where the records of a table's outputs are: on a broker, or in memory. */
public interface RecordSource {
    /** Gives each key's records in order. With an {@code entity}, those of other keys may be left out. */
    void read(Output output, byte @Nullable [] entity, Receiver receiver);

    /**
     * The time in microseconds from which a retract log has lost no record. It changes only when more expires.
     *
     * @param upserts the other output of the same rows, if there is one
     */
    default long completeSince(Output log, @Nullable Output upserts) {
        return KnownRows.ALWAYS;
    }

    /** Takes one record, of which a tombstone has no value. */
    interface Receiver {
        void record(byte @Nullable [] key, byte @Nullable [] value, @Nullable String cause);
    }
}
