package dev.retcon.input.codec;

import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import java.util.function.Supplier;

/** Reads the bytes of records as values, for one thread. To read another encoding, implement this. */
public interface Codec {
    /** Passes each message in a record's value to {@code out}, or the fault that keeps it from being read. */
    void read(byte[] value, Messages out);

    /** @throws BadRecord if the key cannot be read */
    Node readKey(byte[] key);

    /** Receives what a value holds. A list of messages causes one call for each. */
    interface Messages {
        /** @param bytes gives the message as it was sent, until this call returns */
        void message(Fields message, Supplier<byte[]> bytes);

        /** The value stands for null, as Kafka Connect's wrapper with a null payload does. */
        void tombstone();

        void bad(BadRecord fault, byte[] bytes);
    }
}
