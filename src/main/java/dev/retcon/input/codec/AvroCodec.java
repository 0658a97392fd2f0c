package dev.retcon.input.codec;

import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import java.util.function.Supplier;

/**
 * Avro of one writer's schema: a record, or an array of them.
 *
 * @param start the length of the framing
 */
public record AvroCodec(AvroReader reader, int start) implements Codec {
    @Override
    public void read(byte[] value, Messages out) {
        try {
            hand(readKey(value), () -> value, out);
        } catch (BadRecord fault) {
            out.bad(fault, value);
        }
    }

    @Override
    public Node readKey(byte[] key) {
        return reader.readAll(new AvroBytes(key, start), Limits.RECORD_BYTES);
    }

    private static void hand(Node value, Supplier<byte[]> bytes, Messages out) {
        if (value instanceof Node.Null) {
            out.tombstone();
        } else if (value instanceof Items items) {
            items.forEach(item -> message(item, () -> CanonicalJson.of(item).json(), out));
        } else {
            message(value, bytes, out);
        }
    }

    private static void message(Node value, Supplier<byte[]> bytes, Messages out) {
        if (value instanceof Fields message) {
            out.message(message, bytes);
        } else {
            out.bad(
                    new BadRecord(Reason.MALFORMED, "found a single value where an Avro record should be"),
                    bytes.get());
        }
    }
}
