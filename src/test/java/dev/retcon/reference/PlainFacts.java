package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.retcon.reference.Fact.Effect;
import dev.retcon.reference.Fact.Rewrite;
import dev.retcon.reference.Scale.Moment;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads good events of the {@code json} format, whose source fields are plain names. */
record PlainFacts(Settings settings, JsonNode input) {
    List<Fact> read(Logged record, int element, JsonNode event) {
        if (input.has("only_when") && !matches("only_when", event)) {
            return List.of();
        }
        ObjectNode fields = columns(event);
        ObjectNode key = Json.object();
        for (String column : settings.key()) {
            JsonNode value = fields.remove(column);
            key.set(column, settings.columns().has(column) ? value : TextNode.valueOf(value.asText()));
        }
        if (input.has("include")) {
            fields.retain(Settings.texts(input.path("include")));
        }
        if (input.path("nulls").asText().equals("ignore")) {
            dropNulls(fields);
        }
        List<JsonNode> sequence =
                Settings.texts(input.path("sequence")).stream().map(event::path).toList();
        Effect effect = effect(event);
        List<Fact> facts = new ArrayList<>();
        facts.add(new Fact(key, time(event, "time"), null, sequence, record, element, effect, fields));
        if (effect == Effect.FULL && event.hasNonNull(input.path("until").asText())) {
            Moment end = new Moment(time(event, "until").step(), Instant.MIN);
            Effect atEnd = settings.lastSeen() ? Effect.FULL : Effect.DELETE;
            if (!event.path(input.path("until").asText())
                    .equals(settings.table().path("open_end"))) {
                facts.add(new Fact(key, end, facts.get(0), List.of(), record, element, atEnd, fields));
            }
        }
        return facts;
    }

    private Moment time(JsonNode event, String setting) {
        ZoneId zone = ZoneId.of(input.path("time_zone").asText("UTC"));
        return settings.scale().read(event.path(input.path(setting).asText()), zone);
    }

    private Effect effect(JsonNode event) {
        if (matches("erase_when", event)) {
            return Effect.ERASE;
        }
        if (matches("delete_when", event)) {
            return Effect.DELETE;
        }
        if (matches("restore_when", event)) {
            return Effect.RESTORE;
        }
        return input.path("rows").asText().equals("full") ? Effect.FULL : Effect.PARTIAL;
    }

    private boolean matches(String condition, JsonNode event) {
        return input.has(condition)
                && input.path(condition).propertyStream().allMatch(test -> Settings.texts(test.getValue()).stream()
                        .anyMatch(event.path(test.getKey()).asText()::equalsIgnoreCase));
    }

    private ObjectNode columns(JsonNode event) {
        ObjectNode rest = event.deepCopy();
        for (String setting : List.of("time", "until", "sequence", "exclude")) {
            rest.remove(Settings.texts(input.path(setting)));
        }
        for (String condition : List.of("delete_when", "restore_when", "erase_when")) {
            input.path(condition).fieldNames().forEachRemaining(rest::remove);
        }
        for (Map.Entry<String, JsonNode> renamed : input.path("fields").properties()) {
            rest.remove(renamed.getValue().asText());
            if (event.has(renamed.getValue().asText())) {
                rest.set(renamed.getKey(), event.get(renamed.getValue().asText()));
            }
        }
        if (settings.columns().isMissingNode()) {
            return rest;
        }
        ObjectNode declared = Json.object();
        for (Map.Entry<String, JsonNode> field : rest.properties()) {
            if (settings.columns().has(field.getKey()) || settings.key().contains(field.getKey())) {
                String type = settings.columns().path(field.getKey()).asText("string");
                declared.set(field.getKey(), typed(field.getValue(), type));
            }
        }
        return declared;
    }

    private static JsonNode typed(JsonNode value, String type) {
        if (value.isNull()) {
            return value;
        }
        if (type.equals("json")) {
            return Json.object().pojoNode((Rewrite) old -> value);
        }
        if (type.equals("string")) {
            return TextNode.valueOf(value.asText());
        }
        if (value.asText().isEmpty()) {
            return NullNode.getInstance();
        }
        return type.equals("boolean")
                ? BooleanNode.valueOf(Boolean.parseBoolean(value.asText()))
                : DecimalNode.valueOf(new BigDecimal(value.asText()));
    }

    private static void dropNulls(ObjectNode patch) {
        patch.removeNulls();
        for (JsonNode member : patch) {
            if (member instanceof ObjectNode inner) {
                dropNulls(inner);
            }
        }
    }
}
