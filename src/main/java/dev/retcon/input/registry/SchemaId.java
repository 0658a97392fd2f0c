package dev.retcon.input.registry;

import dev.retcon.engine.model.InputRecord;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a record names its writer's schema, ahead of its bytes or in a header. */
public sealed interface SchemaId {
    /** The length of Confluent's framing. */
    int PREFIX_BYTES = 5;

    String KEY_HEADER = "__key_schema_id";
    String VALUE_HEADER = "__value_schema_id";

    /** Whether a record's key or value seems to need a registry. */
    static boolean isNamedBy(InputRecord record) {
        return record.headers().containsKey(KEY_HEADER)
                || record.headers().containsKey(VALUE_HEADER)
                || Stream.of(record.key(), record.value()).anyMatch(bytes -> bytes != null && ofPrefix(bytes) != null);
    }

    /**
     * The headers to keep with bytes that were read from a record's value. An element of it is given as JSON, so the
     * header that names the value's schema would be wrong for it.
     */
    static Map<String, byte[]> headersFor(InputRecord record, byte @Nullable [] bytes) {
        if (!record.headers().containsKey(VALUE_HEADER) || Arrays.equals(bytes, record.value())) {
            return record.headers();
        }
        Map<String, byte[]> headers = new HashMap<>(record.headers());
        headers.remove(VALUE_HEADER);
        return headers;
    }

    /** Null if the bytes do not start with a 0 and a number. */
    static @Nullable Numbered ofPrefix(byte[] bytes) {
        return bytes.length >= PREFIX_BYTES && bytes[0] == 0
                ? new Numbered(ByteBuffer.wrap(bytes).getInt(1))
                : null;
    }

    /** Null if the header is neither such a prefix, nor a 1 and a GUID. */
    static @Nullable SchemaId ofHeader(byte[] header) {
        ByteBuffer bytes = ByteBuffer.wrap(header);
        return header.length == 17 && header[0] == 1
                ? new Guid(new UUID(bytes.getLong(1), bytes.getLong(9)))
                : ofPrefix(header);
    }

    /**
     * An id that a registry counted out. It means nothing in another registry, or in another context of the same one.
     */
    record Numbered(int number) implements SchemaId {
        public byte[] prefix() {
            return ByteBuffer.allocate(PREFIX_BYTES).putInt(1, number).array();
        }

        @Override
        public String toString() {
            return Integer.toString(number);
        }
    }

    /** An id that follows from the schema itself. */
    record Guid(UUID guid) implements SchemaId {
        @Override
        public String toString() {
            return guid.toString();
        }
    }
}
