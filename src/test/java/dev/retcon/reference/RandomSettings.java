package dev.retcon.reference;

import static dev.retcon.reference.Draws.chance;
import static dev.retcon.reference.Draws.oneOf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Tables with a random choice of every setting that shapes rows, for {@link Events} to feed. */
public final class RandomSettings {
    private static final String COLUMNS = """
            {"tier":"string","id":"long","name":"string","score":"decimal(9,2)","active":"boolean",
             "note":"string","home":"json","tags":"json"}""";
    private static final List<String> NAMES = List.of(
            "{\"valid_from\":\"START\",\"valid_to\":\"END\"}",
            "{\"is_current\":null,\"version_id\":null}",
            "{\"valid_to\":null,\"is_current\":\"live\"}",
            "{\"valid_to\":null,\"is_current\":null}");

    private RandomSettings() {}

    /** With one or two inputs of plain JSON. */
    public static Settings plain(Random random) {
        ObjectNode table = Json.object();
        table.set("key", Json.parse(oneOf(random, "[\"id\"]", "[\"id\"]", "[\"region\",\"id\"]")));
        table.put("time_type", oneOf(random, "timestamp", "date", "number"));
        if (chance(random, 0.3)) {
            table.set("columns", Json.parse(COLUMNS));
        }
        if (chance(random, 0.3)) {
            table.set("names", Json.parse(NAMES.get(random.nextInt(NAMES.size()))));
        }
        table.put("lineage", chance(random, 0.3));
        ArrayNode inputs = table.putArray("inputs");
        String zone = oneOf(random, "UTC", "Asia/Tokyo", "America/New_York");
        ObjectNode live = input("live", table, zone, random);
        inputs.add(live);
        String timeType = table.path("time_type").asText();
        if (live.has("sequence") && !timeType.equals("number") && chance(random, 0.5)) {
            live.put("sequence_wins", timeType.equals("date") ? oneOf(random, "7h", "3d") : oneOf(random, "2s", "1d"));
        }
        if (chance(random, 0.4)) {
            ObjectNode export = input("export", table, zone, random).put("rows", "full");
            inputs.add(export.put("until", "end").without("nulls"));
        }
        return withOtherRules(new Settings(table), random);
    }

    /** With two to four inputs of plain JSON, most of which name a source. */
    public static Settings withSources(Random random) {
        ObjectNode table = plain(random).table().deepCopy();
        for (String topic : List.of("billing", "support").subList(0, 1 + random.nextInt(2))) {
            ObjectNode input =
                    input(topic, table, table.at("/inputs/0/time_zone").asText(), random);
            if (chance(random, 0.4)) {
                input.set(
                        "include",
                        Json.parse(oneOf(random, "[\"tier\",\"note\"]", "[\"home\",\"name\",\"id\"]", "[]")));
            }
            table.withArray("inputs").add(input);
        }
        chooseSources(table, random);
        return new Settings(table);
    }

    /** With an input of extracts or two beside the others, of which the first may also be truncated. */
    public static Settings withExtracts(Random random) {
        ObjectNode table = (random.nextBoolean() ? plain(random) : withSources(random))
                .table()
                .deepCopy();
        if (chance(random, 0.6)) {
            table.withObject("/inputs/0/truncate_when").put("op", "truncate");
        }
        for (String topic : List.of("nightly", "weekly").subList(0, oneOf(random, 1, 1, 2))) {
            ObjectNode input = input(
                            topic, table, table.at("/inputs/0/time_zone").asText(), random)
                    .put("rows", "extract");
            input.remove(random.nextBoolean() ? List.of("nulls") : List.of("nulls", "time"));
            input.withArray("exclude").add(Event.TAKEN);
            if (chance(random, 0.2)) {
                input.putArray("include");
            }
            if (chance(random, 0.3)) {
                input.putArray("scope").add(table.path("key").get(0));
            }
            table.withArray("inputs").add(input);
        }
        return withOtherRules(new Settings(table), random);
    }

    /** The same with times on a clock, and most inputs under {@code future: wait}. */
    public static Settings waiting(Random random) {
        Settings settings = Stream.generate(() -> random.nextBoolean() ? withSources(random) : withExtracts(random))
                .filter(drawn -> drawn.scale() != Scale.NUMBER)
                .findFirst()
                .orElseThrow();
        for (JsonNode input : settings.inputs()) {
            ((ObjectNode) input)
                    .put(
                            "future",
                            chance(random, 0.8) && !input.path("rows").asText().equals("extract") ? "wait" : "reject")
                    .put("max_future", "none")
                    .remove("sequence_wins");
        }
        return settings;
    }

    /** With one input of {@code debezium}, {@code hubspot} or {@code salesforce}. */
    public static Settings vendor(String format, Random random) {
        ObjectNode table = Json.object();
        ArrayNode key = table.putArray("key");
        ObjectNode input =
                table.putArray("inputs").addObject().put("topic", "live").put("format", format);
        if (format.equals("debezium")) {
            key.add("id");
            input.put("topic", oneOf(random, "postgresql", "mysql", "sqlserver"));
            if (chance(random, 0.3)) {
                input.putObject("only_when").put("tier", "gold");
            }
            if (chance(random, 0.5)) {
                input.put("sequence_wins", oneOf(random, "none", "3s"));
            }
        } else {
            key.add(format.equals("hubspot") ? "objectId" : "Id");
            input.put("object", format.equals("hubspot") ? "contact" : "Contact");
        }
        chooseRules(table, random);
        return new Settings(table);
    }

    /** The same table, with a new choice of the settings that a repair can change. */
    public static Settings withOtherRules(Settings settings, Random random) {
        ObjectNode table = settings.table().deepCopy();
        table.remove(List.of(
                "track", "track_except", "open_end", "max_row_bytes", "keep_when", "add_columns", "keep_first"));
        chooseRules(table, random);
        if (settings.table().has("open_end") && settings.inputs().size() > 1) {
            // The export goes on sending this end, which is a bad time under any other setting.
            table.put("valid_to", "next_start").set("open_end", settings.table().path("open_end"));
        }
        if (settings.sources().stream().anyMatch(source -> !source.isEmpty())) {
            chooseSources(table, random);
        }
        if (chance(random, 0.2)) {
            table.set(
                    "keep_when",
                    Json.parse(oneOf(
                            random,
                            "{\"tier\":\"gold\"}",
                            "{\"tier\":{\"not\":\"silver\"}}",
                            "{\"active\":[\"true\",\"null\"],\"id\":\"0\"}")));
        }
        if (chance(random, 0.15)) {
            table.put("max_row_bytes", 4_000);
        }
        return new Settings(table);
    }

    /** Groups and orders the inputs anew. */
    private static void chooseSources(ObjectNode table, Random random) {
        table.remove(List.of("prefer", "present_in"));
        List<JsonNode> inputs = new ArrayList<>(new Settings(table).inputs());
        Collections.shuffle(inputs, random);
        table.putArray("inputs").addAll(inputs);
        List<String> named = new ArrayList<>();
        for (JsonNode input : inputs) {
            ((ObjectNode) input).remove("source");
            if (chance(random, 0.85)) {
                named.add(oneOf(random, "a", "b", "c", "d"));
                ((ObjectNode) input).put("source", named.get(named.size() - 1));
            }
        }
        for (String column : List.of("tier", "home", "note")) {
            if (!named.isEmpty() && chance(random, 0.4)) {
                table.withObject("/prefer").set(column, someOf(named, random));
            }
        }
        if (!named.isEmpty() && chance(random, 0.3)) {
            table.set("present_in", someOf(named, random));
        }
    }

    private static ArrayNode someOf(List<String> names, Random random) {
        ArrayNode some = Json.array();
        random.ints(2, 0, names.size()).mapToObj(names::get).distinct().forEach(some::add);
        return some;
    }

    private static void chooseRules(ObjectNode table, Random random) {
        if (chance(random, 0.6)) {
            String columns = oneOf(random, "[\"tier\"]", "[\"note\",\"score\"]", "[\"name\",\"home\"]");
            table.set(oneOf(random, "track", "track_except"), Json.parse(columns));
        }
        if (chance(random, 0.3)) {
            table.set(
                    "add_columns",
                    Json.parse(oneOf(random, "[\"_changed\"]", "[\"_end_reason\"]", "[\"_changed\",\"_end_reason\"]")));
        }
        if (chance(random, 0.2)) {
            table.putArray("keep_first").add("active");
        }
        table.put("new_version", chance(random, 0.25) ? "on_event" : "on_change");
        boolean lastSeen = chance(random, 0.3);
        table.put("valid_to", lastSeen ? "last_seen" : "next_start");
        if (!lastSeen && chance(random, 0.3)) {
            boolean number = table.path("time_type").asText().equals("number");
            table.set("open_end", Json.parse(number ? "9999" : "\"9999-12-31\""));
        }
    }

    private static ObjectNode input(String topic, ObjectNode table, String zone, Random random) {
        ObjectNode input = Json.object().put("topic", topic).put("time", "t");
        if (table.path("time_type").asText().equals("date")) {
            input.put("time_zone", zone);
        }
        input.putArray(chance(random, 0.7) ? "sequence" : "exclude").add("seq");
        if (chance(random, 0.2)) {
            input.put("rows", "full");
        } else if (chance(random, 0.3)) {
            input.put("nulls", "ignore");
        }
        for (String operation : List.of("delete", "restore", "erase")) {
            input.putObject(operation + "_when").put("op", operation);
        }
        return input;
    }
}
