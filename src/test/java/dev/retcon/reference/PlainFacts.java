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
        List<JsonNode> sequence =
                Settings.texts(input.path("sequence")).stream().map(event::path).toList();
        if (event.has(Event.CLOSE)) {
            Moment taken = taken(event);
            Moment ahead = new Moment(taken.step(), taken.exact().minusNanos(1));
            ObjectNode partitions = Json.object().set(Event.CLOSE, event.get(Event.CLOSE));
            return List.of(new Fact(Json.object(), ahead, null, List.of(), record, element, Effect.END, partitions));
        }
        if (matches("truncate_when", event)) {
            return List.of(new Fact(
                    Json.object(), time(event, "time"), null, sequence, record, element, Effect.END, Json.object()));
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
        Effect effect = effect(event);
        if (effect == Effect.FULL && input.has("include")) {
            effect = Effect.COLUMNS;
            Settings.texts(input.path("include")).stream()
                    .filter(column -> !fields.has(column) && !key.has(column))
                    .forEach(fields::putNull);
        }
        if (event.has(Event.TAKEN)) {
            return ofExtract(new Fact(key, taken(event), null, sequence, record, element, effect, fields), event);
        }
        List<Fact> facts = new ArrayList<>();
        facts.add(new Fact(key, time(event, "time"), null, sequence, record, element, effect, fields));
        if ((effect == Effect.FULL || effect == Effect.COLUMNS)
                && event.hasNonNull(input.path("until").asText())) {
            Moment end = new Moment(time(event, "until").step(), Instant.MIN);
            Effect atEnd = settings.lastSeen() ? effect : Effect.DELETE;
            if (!event.path(input.path("until").asText())
                    .equals(settings.table().path("open_end"))) {
                facts.replaceAll(row -> settings.lastSeen() ? row.seenUntil(end.step()) : row);
                facts.add(new Fact(key, end, facts.get(0), List.of(), record, element, atEnd, fields));
            }
        }
        return facts;
    }

    /** A row counts from its own time, and again when the extract was taken unless that is earlier. */
    private List<Fact> ofExtract(Fact atTaken, JsonNode event) {
        Fact listed = new Fact(
                atTaken.key(), atTaken.time(), null, List.of(), atTaken.record(), 0, Effect.LISTED, Json.object());
        if (!input.has("time")) {
            return atTaken.effect() == Effect.ERASE ? List.of(atTaken) : List.of(atTaken, listed);
        }
        Fact own = atTaken.at(time(event, "time"));
        if (own.effect() == Effect.ERASE) {
            return List.of(own);
        }
        if (own.time().isAfter(atTaken.time())) {
            return List.of(own, listed);
        }
        List<JsonNode> newestLast = new ArrayList<>(own.sequence());
        newestLast.add(0, TextNode.valueOf(settings.scale().number(own.time()).toPlainString()));
        Fact again = new Fact(own.key(), atTaken.time(), null, newestLast, own.record(), 0, own.effect(), own.fields());
        List<JsonNode> earliestLast = new ArrayList<>(own.sequence());
        earliestLast.add(TextNode.valueOf(
                settings.scale().number(atTaken.time()).negate().toPlainString()));
        Fact then = new Fact(own.key(), own.time(), null, earliestLast, own.record(), 0, own.effect(), own.fields());
        return own.time().equals(atTaken.time()) ? List.of(again, listed) : List.of(then, again, listed);
    }

    private Moment taken(JsonNode event) {
        return read(event.path(Event.TAKEN));
    }

    private Moment time(JsonNode event, String setting) {
        return read(event.path(input.path(setting).asText()));
    }

    private Moment read(JsonNode time) {
        return settings.scale().read(time, ZoneId.of(input.path("time_zone").asText("UTC")));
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
        return input.path("rows").asText().matches("full|extract") ? Effect.FULL : Effect.PARTIAL;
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
