package dev.retcon.reference;

import static dev.retcon.reference.Draws.chance;
import static dev.retcon.reference.Draws.oneOf;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.reference.Events.Shape;
import java.util.Random;
import java.util.stream.IntStream;

/** Random events with what the formats add to the fold: unavailable values, text diffs, cleared compounds and merges. */
final class VendorEvents {
    private static final long START = Events.START.toEpochMilli();
    private static final int DRAFTS = 4;

    private VendorEvents() {}

    /** Without a schema, from the database that the topic is named after. */
    static JsonNode debezium(String topic, Shape shape, Random random) {
        ObjectNode row = Json.object().put("id", random.nextInt(shape.keys()));
        String operation = oneOf(random, "r", "c", "u", "u", "u", "d");
        row.put("tier", oneOf(random, "gold", "silver"));
        if (chance(random, 0.6)) {
            row.put("name", VendorFacts.UNAVAILABLE);
        } else {
            row.set("name", Json.parse(oneOf(random, "\"Ann\"", "\"Bo\"", "null")));
        }
        row.putArray("tags").add(oneOf(random, "new", "old", VendorFacts.UNAVAILABLE));
        ObjectNode event = Json.object().putNull("before").putNull("after");
        event.set(operation.equals("d") ? "before" : "after", row);
        if (operation.equals("u") && chance(random, 0.4)) {
            event.putObject("before").put("id", random.nextInt(shape.keys() + 1));
        }
        if (chance(random, 0.08)) {
            operation = "t";
            event.putNull("before").putNull("after");
        }
        event.set("source", source(topic, random).put("ts_ms", time(shape, random)));
        return event.put("op", operation).put("ts_ms", START);
    }

    private static ObjectNode source(String connector, Random random) {
        ObjectNode source = Json.object().put("connector", connector);
        int place = 9 + random.nextInt(6);
        return switch (connector) {
            case "mysql" ->
                source.put("file", oneOf(random, "bin.999999", "bin.1000000"))
                        .put("pos", 9 + random.nextInt(2))
                        .put("row", place);
            case "sqlserver" ->
                source.put("commit_lsn", oneOf(random, "2a:09", "2a:0a", "2a:10"))
                        .put("change_lsn", "2a:" + place);
            default -> {
                String commit = chance(random, 0.3) ? "null" : "\"" + (8 + random.nextInt(6)) + "\"";
                yield source.put("sequence", "[" + commit + ",\"" + place + "\"]")
                        .put("lsn", place);
            }
        };
    }

    /**
     * A contact's webhook. As at HubSpot, a contact has no change after its merge. Each has one time for that, and goes into
     * one with a lower id, whose own time is no earlier.
     */
    static JsonNode hubspot(Shape shape, Random random) {
        int id = random.nextInt(shape.keys());
        int merged = shape.times() / (id + 1);
        long time = START + 1_000L * random.nextInt(merged + 1);
        ObjectNode event = Json.object().put("portalId", 1).put("objectId", id);
        String kind = oneOf(random, "creation", "deletion", "restore");
        if (id > 0 && chance(random, 0.2)) {
            kind = "merge";
            time = START + 1_000L * merged;
            boolean toNewId = random.nextBoolean();
            int survivor = random.nextInt(id);
            event.put("primaryObjectId", toNewId ? id : survivor)
                    .set("newObjectId", toNewId ? IntNode.valueOf(survivor) : null);
            event.putArray("mergedObjectIds").add(toNewId ? id + 1 : id);
        } else if (chance(random, 2 * shape.erases())) {
            kind = "privacyDeletion";
        } else if (chance(random, 0.8)) {
            kind = "propertyChange";
            boolean note = random.nextBoolean();
            event.put("propertyName", note ? "note" : "tier")
                    .put(
                            "propertyValue",
                            note ? Events.note(time * 1_000, random) : oneOf(random, "gold", "silver", ""));
        }
        return event.put("subscriptionType", "contact." + kind).put("occurredAt", time);
    }

    /** A contact, over CometD. */
    static JsonNode salesforce(Shape shape, Random random) {
        ObjectNode event = Json.object().put("schema", "s");
        ObjectNode payload = event.putObject("payload");
        String type = chance(random, 0.75) ? "UPDATE" : oneOf(random, "CREATE", "UNDELETE", "DELETE");
        ObjectNode header = payload.putObject("ChangeEventHeader")
                .put("entityName", "Contact")
                .put("changeType", type)
                .put("commitTimestamp", time(shape, random))
                .put("commitNumber", 9 + random.nextInt(2))
                .put("sequenceNumber", 1 + random.nextInt(2));
        ArrayNode ids = header.putArray("recordIds").add("003A" + random.nextInt(shape.keys()));
        if (chance(random, 0.1)) {
            ids.add("003B");
        }
        ArrayNode changed = header.putArray("changedFields");
        if (!type.equals("DELETE")) {
            addFields(payload, type.equals("UPDATE"), random);
        }
        if (type.equals("UPDATE")) {
            listChanged(payload, changed);
        }
        event.putObject("event").put("replayId", 1);
        return event;
    }

    private static void addFields(ObjectNode payload, boolean update, Random random) {
        payload.put("tier", oneOf(random, "gold", "gold", "silver"));
        compound(payload, random, "Name", oneOf(random, "FirstName", "LastName"), "\"Ann\"");
        compound(payload, random, "MailingAddress", oneOf(random, "City", "Street"), "\"Lyon\"");
        compound(payload, random, "Site__c", oneOf(random, "Latitude", "Longitude"), "45.75");
        int draft = random.nextInt(DRAFTS);
        if (update && draft > 0 && chance(random, 0.6)) {
            payload.putObject("Description").put("diff", diff(draft));
        } else if (chance(random, 0.6)) {
            payload.put("Description", text(draft));
        }
    }

    private static void compound(ObjectNode payload, Random random, String parent, String part, String value) {
        if (chance(random, 0.1)) {
            payload.putNull(parent);
        } else if (chance(random, 0.3)) {
            payload.putObject(parent).set(part, Json.parse(oneOf(random, value, value, "null")));
        }
    }

    private static void listChanged(ObjectNode payload, ArrayNode changed) {
        payload.forEachEntry((name, value) -> {
            if (VendorFacts.COMPOUNDS.containsKey(name) && value.isObject()) {
                value.fieldNames().forEachRemaining(part -> changed.add(name + "." + part));
            } else if (!name.equals("ChangeEventHeader")) {
                changed.add(name);
            }
        });
    }

    private static long time(Shape shape, Random random) {
        return START + 1_000L * random.nextInt(shape.times());
    }

    /** Each draft revises one more line than the one before. */
    private static String text(int draft) {
        return IntStream.rangeClosed(1, DRAFTS)
                .mapToObj(line -> line(line, line <= draft))
                .collect(joining("\n"));
    }

    private static String diff(int draft) {
        return String.join(
                "\n",
                "--- ",
                "+++ " + Sha256.hex(text(draft)),
                "@@ -" + draft + ",1 +" + draft + ",1 @@",
                "-" + line(draft, false),
                "+" + line(draft, true));
    }

    private static String line(int number, boolean revised) {
        return (revised ? "Revised" : "Original") + " line " + number + " " + "z".repeat(250);
    }
}
