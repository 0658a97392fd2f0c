package dev.retcon.input.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.function.Supplier;

/** UTF-8 JSON: an object or an array of them, each with or without Kafka Connect's wrapper. */
public final class JsonCodec implements Codec {
    private static final String KEY = "the record's key";

    private final JsonReader json = new JsonReader();
    private final ConnectWrapper valueWrapper = new ConnectWrapper(json);
    private final ConnectWrapper keyWrapper = new ConnectWrapper(json);

    @Override
    public void read(byte[] value, Messages out) {
        try {
            byte[] bytes = JsonReader.checked(value, "the record");
            if (JsonReader.firstByte(bytes) == '[') {
                json.readElements(bytes, (element, sent) -> unwrap(element, sent, out), out::bad);
            } else {
                unwrap(json.read(bytes), () -> value, out);
            }
        } catch (BadRecord fault) {
            out.bad(fault, value);
        }
    }

    /** A key is JSON only if it starts like an object, array or string: the text 1.10 must not become 1.1. */
    @Override
    public Node readKey(byte[] key) {
        byte[] bytes = JsonReader.checked(key, KEY);
        byte first = JsonReader.firstByte(bytes);
        String text = new String(bytes, UTF_8);
        if (first == '{' || first == '[' || first == '"') {
            try {
                return keyWrapper.unwrap(json.read(bytes));
            } catch (BadRecord fault) {
                // A GUID in braces is text, but a broken object must not be taken for a key of its own.
                if (fault.reason() != Reason.MALFORMED || text.contains("\":")) {
                    throw new BadRecord(
                            fault.reason(),
                            "in " + KEY + ", " + fault.message(),
                            "in " + KEY + ", " + fault.discreetMessage());
                }
            }
        }
        return text.equals("null") ? Node.NULL : Leaf.ofText(text);
    }

    private void unwrap(Node element, Supplier<byte[]> bytes, Messages out) {
        Node message;
        try {
            message = valueWrapper.unwrap(element);
        } catch (BadRecord fault) {
            out.bad(fault, bytes.get());
            return;
        }
        boolean wrapped = element instanceof Fields;
        if (message instanceof Fields object) {
            out.message(object, bytes);
        } else if (wrapped && message instanceof Node.Null) {
            out.tombstone();
        } else if (wrapped && message instanceof Items items) {
            items.forEach(inner -> unwrap(inner, () -> CanonicalJson.of(inner).json(), out));
        } else {
            String found = "found " + BadRecord.show(message) + " where a JSON object should be";
            out.bad(
                    new BadRecord(Reason.MALFORMED, found, "found another value where a JSON object should be"),
                    bytes.get());
        }
    }
}
