package dev.retcon.input.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Items;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Node;
import java.util.Base64;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads events in Avro's JSON encoding, as a console consumer prints them. There each optional value that is not null
 * lies in a <em>tag</em>: an object whose only member is named after the value's type, such as {@code {"string": "x"}}.
 * Plain JSON can hold such an object too, so tags come off only where an event has one in a place that leaves no doubt.
 */
final class TypeTags {
    private static final Set<String> UNNAMED_TYPES =
            Set.of("string", "int", "long", "float", "double", "boolean", "bytes", "array", "map");

    private TypeTags() {}

    /** The event without tags. No field of Salesforce is named as a type is, so any tagged field shows the encoding. */
    static Fields stripSalesforce(Fields event) {
        for (int i = 0; i < event.size(); i++) {
            if (event.value(i) instanceof Fields field && isTag(field) && isTypeName(field.name(0))) {
                return stripMembers(event);
            }
        }
        return event;
    }

    /** The event without tags. A column can hold any object, so only the envelope's own members show the encoding. */
    static Fields stripDebezium(Fields event) {
        boolean tagged = event.get("ts_ms") instanceof Fields
                || isTaggedRow(event.get("after"))
                || isTaggedRow(event.get("before"));
        return tagged ? stripMembers(event) : event;
    }

    /** Debezium names a row's type {@code PREFIX.SCHEMA.TABLE.Value}. Some tools print only the last part. */
    private static boolean isTaggedRow(@Nullable Node row) {
        return row instanceof Fields tag
                && tag.size() == 1
                && tag.value(0) instanceof Fields
                && (tag.name(0).endsWith(".Value") || tag.name(0).equals("Value"));
    }

    private static boolean isTypeName(String name) {
        return UNNAMED_TYPES.contains(name) || name.indexOf('.') > 0;
    }

    /** A tag never holds a null or another tag. An object that does is a record or a map with one member. */
    private static boolean isTag(Fields object) {
        if (object.size() != 1 || object.value(0) instanceof Node.Null) {
            return false;
        }
        if (object.value(0) instanceof Fields inner) {
            return object.name(0).equals("map") || inner.size() != 1 || !UNNAMED_TYPES.contains(inner.name(0));
        }
        return isTypeName(object.name(0));
    }

    private static Node strip(Node value) {
        if (!(value instanceof Fields tag && isTag(tag))) {
            return stripInside(value);
        }
        if (tag.name(0).equals("bytes") && tag.value(0) instanceof Leaf bytes) {
            // This encoding has a character for each byte, where every other route gives Base64.
            return Leaf.ofText(Base64.getEncoder().encodeToString(bytes.text().getBytes(ISO_8859_1)));
        }
        return stripInside(tag.value(0));
    }

    private static Node stripInside(Node value) {
        if (value instanceof Items items) {
            CanonicalJson array = new CanonicalJson();
            items.forEach(item -> array.add(strip(item)));
            return new Items(array.array(), visitor -> items.forEach(item -> visitor.accept(strip(item))));
        }
        return value instanceof Fields object ? stripMembers(object) : value;
    }

    private static Fields stripMembers(Fields object) {
        @Nullable Node[] values = object.values();
        for (int i = 0; i < values.length; i++) {
            values[i] = strip(object.value(i));
        }
        return object.with(values);
    }
}
