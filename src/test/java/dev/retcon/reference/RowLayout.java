package dev.retcon.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.retcon.reference.Fold.Span;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells a version as the outputs must, byte for byte. */
record RowLayout(Settings settings) {
    private static final Pattern FIXED_SCALE = Pattern.compile("decimal\\(\\d+, ?(\\d+)\\)");

    String current(Span span) {
        return row(span, Json.object());
    }

    String history(Span span) {
        JsonNode from = settings.scale().write(span.from());
        JsonNode identity =
                Json.array().addAll(span.first().key().valueStream().toList()).add(from);
        Logged record = span.first().record();
        ObjectNode own = Json.object();
        put(own, "valid_from", from);
        put(own, "valid_to", validTo(span));
        put(own, "is_current", BooleanNode.valueOf(span.end() == null));
        put(own, "version_id", TextNode.valueOf(Sha256.hex(Json.write(identity)).substring(0, 32)));
        boolean named = span.first().hasLineage();
        String place = record.topic() + "/" + record.partition() + "/" + record.offset();
        put(own, "_source", named ? TextNode.valueOf(place) : NullNode.getInstance());
        put(own, "_loaded_at", named ? Scale.TIMESTAMP.write(record.timestamp() * 1_000) : NullNode.getInstance());
        put(
                own,
                "_changed",
                span.changed() == null
                        ? NullNode.getInstance()
                        : Json.array()
                                .addAll(span.changed().stream()
                                        .map(TextNode::valueOf)
                                        .toList()));
        put(own, "_end_reason", span.endReason() == null ? NullNode.getInstance() : TextNode.valueOf(span.endReason()));
        return row(span, own);
    }

    private JsonNode validTo(Span span) {
        Scale scale = settings.scale();
        if (settings.lastSeen()) {
            return scale.write(span.lastSeen());
        }
        if (span.end() != null) {
            return scale.write(span.end());
        }
        JsonNode openEnd = settings.table().path("open_end");
        return openEnd.isMissingNode()
                ? NullNode.getInstance()
                : scale.write(scale.read(openEnd, ZoneOffset.UTC).step());
    }

    private void put(ObjectNode own, String column, JsonNode value) {
        String name = settings.nameOf(column);
        if (name != null) {
            own.set(name, value);
        }
    }

    private String row(Span span, ObjectNode own) {
        ObjectNode row = span.first().key().deepCopy();
        if (settings.columns().isMissingNode()) {
            row.setAll(span.fields());
        }
        settings.columns().forEachEntry((column, type) -> {
            if (!row.has(column)) {
                row.set(column, scaled(span.fields().path(column), type.asText()));
            }
        });
        String whole = Json.write(row.setAll(own));
        if (whole.getBytes(UTF_8).length
                <= settings.table().path("max_row_bytes").asInt(1_000_000)) {
            return whole;
        }
        ObjectNode stub = span.first().key().deepCopy();
        stub.setAll(own);
        if (stub.has("_changed")) {
            stub.putNull("_changed");
        }
        return Json.write(stub.put("_too_large", true));
    }

    private static JsonNode scaled(JsonNode value, String type) {
        if (value.isMissingNode()) {
            return NullNode.getInstance();
        }
        Matcher fixed = FIXED_SCALE.matcher(type);
        return fixed.matches()
                ? DecimalNode.valueOf(value.decimalValue().setScale(Integer.parseInt(fixed.group(1))))
                : value;
    }
}
