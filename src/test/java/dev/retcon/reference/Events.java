package dev.retcon.reference;

import static dev.retcon.reference.Draws.chance;
import static dev.retcon.reference.Draws.oneOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Random good events for {@link Settings#standard} and {@link RandomSettings}, in no order of time. Values come from
 * small sets, so that ties and changes that change nothing are common. Only a {@code note} is unique, and it names its
 * own step, so that whoever finds one can tell whether it should have been erased.
 */
public record Events(Settings settings, Shape shape) {
    static final Pattern NOTE = Pattern.compile("said at step (\\d+), no\\. \\d+;");

    static final Instant START = Instant.parse("2020-03-01T00:00:00Z");

    /**
     * How crowded the events are.
     *
     * @param quiet the share that hold the same one field and nothing else
     * @param erases the share that erase their key
     */
    public record Shape(int keys, int times, double quiet, double erases) {}

    public Event next(Random random) {
        JsonNode input = settings.inputs().get(random.nextInt(settings.inputs().size()));
        JsonNode value =
                switch (input.path("format").asText("json")) {
                    case "debezium" -> VendorEvents.debezium(input.path("topic").asText(), shape, random);
                    case "salesforce" -> VendorEvents.salesforce(shape, random);
                    case "hubspot" -> VendorEvents.hubspot(shape, random);
                    default ->
                        input.path("rows").asText().equals("extract")
                                ? ofExtract(input, random)
                                : chance(random, 0.05) ? several(input, random) : plain(input, random);
                };
        return new Event(
                input.path("topic").asText(),
                random.nextInt(value.path(Event.CLOSE).asInt(2)),
                Json.write(value));
    }

    static String note(long step, Random random) {
        return "said at step " + step + ", no. " + random.nextInt(1 << 30) + ";";
    }

    public static List<String> notesIn(String text) {
        return NOTE.matcher(text).results().map(MatchResult::group).toList();
    }

    /** A row of one of a few extracts, or a record that closes one, in no order. */
    private ObjectNode ofExtract(JsonNode input, Random random) {
        int tick = random.nextInt(Math.min(shape.times(), 6)) * Math.max(1, shape.times() / 6);
        JsonNode taken =
                switch (settings.scale()) {
                    case NUMBER -> LongNode.valueOf(tick);
                    case DATE ->
                        tick % 4 == 0
                                ? day(tick)
                                : TextNode.valueOf(
                                        START.plus(Duration.ofDays(tick).plusHours(7))
                                                .toString());
                    case TIMESTAMP -> TextNode.valueOf(START.plusSeconds(tick).toString());
                };
        if (chance(random, 0.35)) {
            return Json.object().put(Event.CLOSE, oneOf(random, 1, 1, 2)).set(Event.TAKEN, taken);
        }
        ObjectNode row = plain(input, random).set(Event.TAKEN, taken);
        if (row.has("note")) {
            row.put("note", note(Long.MAX_VALUE, random));
        }
        return input.has("time") ? row : row.without("t");
    }

    private ArrayNode several(JsonNode input, Random random) {
        return Json.array().add(plain(input, random)).add(plain(input, random));
    }

    private ObjectNode plain(JsonNode input, Random random) {
        ObjectNode event = Json.object();
        int key = random.nextInt(shape.keys());
        int id = settings.key().contains("region") ? key / 2 : key;
        event.set("id", random.nextBoolean() ? LongNode.valueOf(id) : TextNode.valueOf(Integer.toString(id)));
        if (settings.key().contains("region")) {
            event.put("region", key % 2 == 0 ? "north" : "a \"quoted\", süd");
        }
        int tick = random.nextInt(shape.times());
        event.set("t", time(tick, random));
        if (chance(random, 0.5)) {
            event.set("seq", Json.parse(oneOf(random, "2", "2.0", "10", "\"9\"", "\"a\"", "\"b\"", "null")));
        }
        if (input.has("truncate_when") && chance(random, 0.12)) {
            return event.put("op", "truncate").without("id");
        }
        if (chance(random, shape.quiet())) {
            return event.put("tier", "gold");
        }
        if (chance(random, shape.erases())) {
            event.put("op", "erase");
        } else if (chance(random, 0.2)) {
            event.put("op", oneOf(random, "delete", "DELETE", "restore"));
        } else if (input.has("until")) {
            event.set("end", end(tick + 2 + random.nextInt(3), random));
        }
        addFields(event, random);
        if (chance(random, 0.4)) {
            event.put("note", note(lastStep(event, input), random));
        }
        return event;
    }

    private void addFields(ObjectNode event, Random random) {
        maybe(event, random, "name", "\"Ann\"", "\"Bo\\n\\\"B\\\"\"", "\"Zoë\"", "\"\"");
        maybe(event, random, "tier", "\"gold\"", "\"gold\"", "\"silver\"");
        maybe(event, random, "score", "1", "1.0", "12.50", "1e2", "-0.25");
        maybe(event, random, "active", "true", "false");
        maybe(event, random, "tags", "[1,2]", "[1.0,2]", "[]", "[{\"b\":null,\"a\":1}]");
        maybe(
                event,
                random,
                "home",
                "{\"city\":\"Lyon\",\"zip\":\"69001\"}",
                "{\"zip\":\"69001\",\"city\":\"Lyon\"}",
                "{\"city\":\"Nice\"}",
                "{\"zip\":null,\"geo\":{\"x\":1}}",
                "{\"geo\":{\"x\":null,\"y\":2}}",
                "{\"geo\":null}",
                "{}",
                "\"unknown\"");
        if (settings.table().has("max_row_bytes") && chance(random, 0.2)) {
            int length = settings.table().path("max_row_bytes").asInt();
            event.put("name", oneOf(random, "x", "y").repeat(length));
        }
    }

    private static void maybe(ObjectNode event, Random random, String field, String... values) {
        if (chance(random, 0.25)) {
            event.set(field, Json.parse(chance(random, 0.2) ? "null" : oneOf(random, values)));
        }
    }

    /** Under {@code last_seen} an imported row is repeated at its end, and a change that may move has no step of its own. */
    private long lastStep(JsonNode event, JsonNode input) {
        if (input.has("sequence_wins")) {
            return Long.MAX_VALUE;
        }
        JsonNode time = settings.lastSeen() && event.hasNonNull("end") ? event.path("end") : event.path("t");
        return settings.scale()
                .read(time, ZoneId.of(input.path("time_zone").asText("UTC")))
                .step();
    }

    private JsonNode time(int tick, Random random) {
        return switch (settings.scale()) {
            case NUMBER -> random.nextBoolean() ? LongNode.valueOf(tick) : TextNode.valueOf(Integer.toString(tick));
            case DATE ->
                chance(random, 0.3)
                        ? day(tick)
                        : spell(START.plus(Duration.ofDays(tick).plusHours(7L * random.nextInt(4))), random);
            case TIMESTAMP -> spell(START.plusSeconds(tick).plusNanos(oneOf(random, 0, 0, 0, 300, 700)), random);
        };
    }

    private JsonNode end(int tick, Random random) {
        if (chance(random, 0.3)) {
            return chance(random, 0.5) && settings.table().has("open_end")
                    ? settings.table().path("open_end")
                    : Json.parse("null");
        }
        return settings.scale() == Scale.DATE ? day(tick) : time(tick, random);
    }

    private static JsonNode day(int tick) {
        return TextNode.valueOf(
                LocalDate.ofInstant(START, ZoneOffset.UTC).plusDays(tick).toString());
    }

    private static JsonNode spell(Instant time, Random random) {
        if (time.getNano() == 0 && random.nextBoolean()) {
            return LongNode.valueOf(time.toEpochMilli());
        }
        ZoneOffset offset = ZoneOffset.ofHours(oneOf(random, 0, 2));
        return TextNode.valueOf(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atOffset(offset)));
    }
}
