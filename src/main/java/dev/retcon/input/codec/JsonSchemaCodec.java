package dev.retcon.input.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Node;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * JSON that names a JSON Schema in a registry. Kafka Connect's converter writes logical types there as it does in its
 * wrapper, such as a decimal in Base64, and gives each type's name as the {@code title} in the schema. So the schema is
 * translated to the wrapper's form, and {@link ConnectWrapper} decodes the values.
 */
final class JsonSchemaCodec implements Codec {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private final JsonCodec json;
    private final int start;
    private final JsonReader reader = new JsonReader();

    /** Null if the schema has nothing to decode. */
    private final ConnectWrapper.@Nullable Decoding decoding;

    /** @param start the length of the framing */
    JsonSchemaCodec(JsonCodec json, String schema, int start) {
        this.json = json;
        this.start = start;
        try {
            ObjectNode translated = translate(MAPPER.readTree(schema));
            decoding = translated == null
                    ? null
                    : new ConnectWrapper(reader)
                            .compile(reader.read(translated.toString().getBytes(UTF_8)));
        } catch (JsonProcessingException e) {
            throw new BadRecord(Reason.UNSUPPORTED, "the record's JSON Schema cannot be read, since it is not JSON");
        }
    }

    @Override
    public void read(byte[] value, Messages out) {
        json.read(payload(value), decoding == null ? out : new DecodedMessages(value, out));
    }

    @Override
    public Node readKey(byte[] key) {
        return decode(json.readKey(payload(key)));
    }

    private byte[] payload(byte[] framed) {
        return Arrays.copyOfRange(framed, start, framed.length);
    }

    private Node decode(Node value) {
        return decoding == null ? value : decoding.apply(value, "payload");
    }

    /** Keeps only what leads to a logical type or a default, and gives null if nothing does. */
    private @Nullable ObjectNode translate(JsonNode schema) {
        ObjectNode connect = MAPPER.createObjectNode();
        String title = schema.path("title").asText();
        if (LogicalType.named(title, reader) != null) {
            return connect.put("name", title).set("parameters", schema.get("connect.parameters"));
        }
        JsonNode branches = schema.path("oneOf");
        if (branches.size() == 2) {
            // This is how an optional value is written: as null or its type, in either order.
            int nothing = isNull(branches.path(0)) ? 0 : 1;
            return isNull(branches.path(nothing)) ? translate(branches.path(1 - nothing)) : null;
        }
        if (schema.has("items")) {
            ObjectNode items = translate(schema.path("items"));
            return items == null ? null : connect.put("type", "array").set("items", items);
        }
        if (schema.path("connect.type").asText().equals("map")) {
            ObjectNode values = translate(schema.path("additionalProperties"));
            return values == null ? null : connect.put("type", "map").set("values", values);
        }
        ArrayNode fields = connect.put("type", "struct").putArray("fields");
        for (Map.Entry<String, JsonNode> property : schema.path("properties").properties()) {
            ObjectNode field = translate(property.getValue());
            JsonNode byDefault = property.getValue().path("default");
            if (byDefault.isValueNode()) {
                field = (field == null ? MAPPER.createObjectNode() : field).set("default", byDefault);
            }
            if (field != null) {
                fields.add(field.put("field", property.getKey()));
            }
        }
        return fields.isEmpty() ? null : connect;
    }

    private static boolean isNull(JsonNode schema) {
        return schema.path("type").asText().equals("null");
    }

    /** Decodes the message of one record. A rejection gets the record with its framing, which names the schema. */
    private final class DecodedMessages implements Messages {
        private final byte[] framed;
        private final Messages out;

        DecodedMessages(byte[] framed, Messages out) {
            this.framed = framed;
            this.out = out;
        }

        @Override
        public void message(Fields message, Supplier<byte[]> bytes) {
            Node decoded;
            try {
                decoded = decode(message);
            } catch (BadRecord fault) {
                bad(fault, bytes.get());
                return;
            }
            out.message(decoded instanceof Fields object ? object : message, () -> asSent(bytes.get()));
        }

        @Override
        public void tombstone() {
            out.tombstone();
        }

        @Override
        public void bad(BadRecord fault, byte[] bytes) {
            out.bad(fault, asSent(bytes));
        }

        /** An element of an array is shorter than the payload, and has no framing of its own. */
        private byte[] asSent(byte[] bytes) {
            return bytes.length == framed.length - start ? framed : bytes;
        }
    }
}
