package dev.retcon.input.codec;

import static java.util.Objects.requireNonNullElse;

import dev.retcon.engine.model.Literal;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.UnavailableValue;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes off Kafka Connect's {@code {schema, payload}} wrapper, and decodes the payload's logical types. */
public final class ConnectWrapper {
    private final JsonReader json;

    // Every record repeats its schema, and it rarely differs from the one before.
    private @Nullable Literal lastSchema;
    private @Nullable Decoding lastDecoding;

    /** Decodes the values of one schema. A schema with no logical type in it has none. */
    @FunctionalInterface
    interface Decoding {
        Node apply(Node value, String field);
    }

    ConnectWrapper(JsonReader json) {
        this.json = json;
    }

    /** The payload of a wrapper; any other node as it is. */
    Node unwrap(Node node) {
        if (!(node instanceof Fields wrapper) || wrapper.size() != 2) {
            return node;
        }
        Node schema = wrapper.get("schema");
        Node payload = wrapper.get("payload");
        if (payload == null || !(schema instanceof Fields || schema instanceof Node.Null)) {
            return node;
        }
        Literal spelled = CanonicalJson.of(schema);
        if (lastSchema == null || !lastSchema.equals(spelled)) {
            lastDecoding = compile(schema);
            lastSchema = spelled;
        }
        return lastDecoding == null ? payload : lastDecoding.apply(payload, "payload");
    }

    @Nullable
    Decoding compile(@Nullable Node node) {
        if (!(node instanceof Fields schema)) {
            return null;
        }
        LogicalType logical = LogicalType.named(schema.text("name"), json);
        if (logical != null) {
            return (value, field) -> logical.decode(value, schema, field);
        }
        return switch (requireNonNullElse(schema.text("type"), "")) {
            case "struct" -> struct(schema);
            case "array" -> array(compile(schema.get("items")));
            case "map" -> map(compile(schema.get("values")));
            default -> null;
        };
    }

    private @Nullable Decoding struct(Fields schema) {
        Map<String, Decoding> members = new HashMap<>();
        for (Node member : schema.list("fields")) {
            Decoding decoding = compile(member);
            if (decoding != null && member instanceof Fields fields) {
                members.put(requireNonNullElse(fields.text("field"), ""), decoding);
            }
        }
        Decoding decoding = members.isEmpty() ? null : (value, field) -> decodeMembers(value, members::get);
        return "before".equals(schema.text("field")) ? withDefaults(decoding, schema) : decoding;
    }

    /** Debezium puts defaults where it does not know an old row's values, so that row keeps them for comparison. */
    private static @Nullable Decoding withDefaults(@Nullable Decoding decoding, Fields schema) {
        Map<String, Node> byName = new HashMap<>();
        for (Node member : schema.list("fields")) {
            Node value = member instanceof Fields fields ? fields.get("default") : null;
            if (value != null) {
                byName.put(requireNonNullElse(((Fields) member).text("field"), ""), value);
            }
        }
        if (byName.isEmpty()) {
            return decoding;
        }
        Decoding members = decoding == null ? (value, field) -> value : decoding;
        Fields defaults = Fields.of(byName);
        return (value, field) -> members.apply(value, field) instanceof Fields row
                ? row.withDefaults((Fields) members.apply(defaults, field))
                : value;
    }

    private static @Nullable Decoding map(@Nullable Decoding values) {
        return values == null ? null : (value, field) -> decodeMembers(value, name -> values);
    }

    private static Node decodeMembers(Node value, Function<String, @Nullable Decoding> decodings) {
        if (!(value instanceof Fields object)) {
            return value;
        }
        @Nullable Node[] decoded = object.values();
        for (int i = 0; i < decoded.length; i++) {
            Decoding decoding = decodings.apply(object.name(i));
            if (decoding != null) {
                decoded[i] = decoding.apply(object.value(i), object.name(i));
            }
        }
        return object.with(decoded);
    }

    private @Nullable Decoding array(@Nullable Decoding items) {
        if (items == null) {
            return null;
        }
        return (value, field) -> {
            if (!(value instanceof Items array) || UnavailableValue.matches(value)) {
                return value;
            }
            CanonicalJson decoded = new CanonicalJson();
            array.forEach(item -> {
                decoded.add(items.apply(item, field));
                if (decoded.size() > Limits.RECORD_BYTES) {
                    throw Limits.passed("field " + BadRecord.show(field) + " passes 16 MiB once it is decoded");
                }
            });
            return json.items(decoded.array());
        };
    }
}
