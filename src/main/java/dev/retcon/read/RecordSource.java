package dev.retcon.read;

import dev.retcon.config.Output;
import org.jspecify.annotations.Nullable;

/** Where the records of a table's outputs are: on a broker, or in memory. */
interface RecordSource {
    /** Gives each key's records in order. With an {@code entity}, those of other keys may be left out. */
    void read(Output output, byte @Nullable [] entity, Receiver receiver);

    /** Takes one record, of which a tombstone has no value. */
    interface Receiver {
        void record(byte @Nullable [] key, byte @Nullable [] value);
    }
}
