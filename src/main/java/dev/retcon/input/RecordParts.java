package dev.retcon.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.model.InputRecord;
import dev.retcon.model.Origin;
import dev.retcon.model.Reason;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The key, headers and timestamp of one Kafka record as nodes. Each is read only if a setting asks for it. */
final class RecordParts {
    private static final String KEY = "the record's key";

    private final InputRecord record;
    private final JsonReader json;
    private final ConnectWrapper wrapper;
    private @Nullable Node key;

    RecordParts(InputRecord record, JsonReader json, ConnectWrapper wrapper) {
        this.record = record;
        this.json = json;
        this.wrapper = wrapper;
    }

    InputRecord record() {
        return record;
    }

    @Nullable
    Node timestamp() {
        long millis = record.timestamp();
        return millis < 0 ? null : Node.sinceEpoch(Leaf.ofJson(Long.toString(millis)), TimeUnit.MILLISECONDS);
    }

    @Nullable
    Node key() {
        byte[] bytes = record.key();
        if (key == null && bytes != null) {
            key = readKey(JsonReader.checked(bytes, KEY));
        }
        return key;
    }

    /** Null also where the key cannot be read, for a caller that can do without it. */
    @Nullable
    Node fieldOfKey(FieldPath path) {
        try {
            return key() instanceof Fields fields ? path.find(fields) : null;
        } catch (BadRecord unreadable) {
            return null;
        }
    }

    /** A key is JSON only if it starts like an object, array or string: the text 1.10 must not become 1.1. */
    private Node readKey(byte[] bytes) {
        byte first = JsonReader.firstByte(bytes);
        if (first == '{' || first == '[' || first == '"') {
            try {
                return wrapper.unwrap(json.read(bytes));
            } catch (BadRecord fault) {
                // A GUID in braces is text, but a broken object must not be taken for a key of its own.
                if (fault.reason() != Reason.MALFORMED || new String(bytes, UTF_8).contains("\":")) {
                    throw new BadRecord(fault.reason(), "in " + KEY + ", " + fault.message());
                }
            }
        }
        String text = new String(bytes, UTF_8);
        return text.equals("null") ? Node.NULL : Leaf.ofText(text);
    }

    @Nullable
    Node header(String name) {
        byte[] value = record.headers().get(name);
        if (value == null) {
            value = record.headers().entrySet().stream()
                    .filter(header -> header.getKey().strip().equalsIgnoreCase(name.strip()))
                    .min(Map.Entry.comparingByKey())
                    .map(Map.Entry::getValue)
                    .orElse(null);
        }
        return value == null ? null : Leaf.ofText(Utf8.decode(value, "header " + BadRecord.show(name)));
    }

    Origin origin() {
        byte[] file = record.headers().get(InputRecord.FILE_HEADER);
        String source = file != null
                ? new String(file, UTF_8)
                : record.topic() + '/' + record.partition() + '/' + record.offset();
        return new Origin(source, record.timestamp());
    }
}
