package dev.retcon.input.codec;

import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import java.util.function.Supplier;

/** Reads the bytes of records as values, for one thread. To read another encoding, implement this. */
public interface Codec {
    /** Hands on the messages of a record's value in turn, or why there are none. */
    void read(byte[] value, Messages out);

    /** @throws BadRecord if the key cannot be read */
    Node readKey(byte[] key);

    /** Receives what a value holds. A list of messages causes one call for each. */
    interface Messages {
        /** @param bytes gives the message as it was sent, until this call returns */
        void message(Fields message, Supplier<byte[]> bytes);

        /** A wrapper that holds nothing. */
        void tombstone();

        void bad(BadRecord fault, byte[] bytes);
    }
}
