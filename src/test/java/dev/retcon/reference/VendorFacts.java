package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.retcon.reference.Fact.Effect;
import dev.retcon.reference.Fact.Rewrite;
import dev.retcon.reference.Scale.Moment;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** Reads the Debezium, HubSpot and Salesforce events that {@link VendorEvents} makes. */
final class VendorFacts {
    static final String UNAVAILABLE = "__debezium_unavailable_value";

    /** Compound field, to its parts, to their columns. */
    static final Map<String, Map<String, String>> COMPOUNDS = Map.of(
            "Name", Map.of("FirstName", "FirstName", "LastName", "LastName"),
            "MailingAddress", Map.of("City", "MailingCity", "Street", "MailingStreet"),
            "Site__c", Map.of("Latitude", "Site__Latitude__s", "Longitude", "Site__Longitude__s"));

    private VendorFacts() {}

    static List<Fact> debezium(JsonNode input, Logged record, JsonNode event) {
        if (event.path("op").asText().equals("t")) {
            Moment time = Scale.TIMESTAMP.read(event.at("/source/ts_ms"), ZoneOffset.UTC);
            return List.of(
                    new Fact(Json.object(), time, null, commitOrder(event), record, 0, Effect.END, Json.object()));
        }
        boolean deleted = event.path("op").asText().equals("d");
        ObjectNode fields = event.path(deleted ? "before" : "after").deepCopy();
        ObjectNode key = Json.object().put("id", fields.remove("id").asText());
        for (Map.Entry<String, JsonNode> field : fields.properties()) {
            if (field.getValue().toString().contains(UNAVAILABLE)) {
                field.setValue(fields.pojoNode((Rewrite) old -> old));
            }
        }
        JsonNode source = event.path("source");
        Moment time = Scale.TIMESTAMP.read(source.path("ts_ms"), ZoneOffset.UTC);
        JsonNode tier = input.at("/only_when/tier");
        boolean leavesFilter = !tier.isMissingNode() && !tier.equals(fields.path("tier"));
        Effect effect = deleted ? Effect.DELETE : leavesFilter ? Effect.FILTERED : Effect.FULL;
        List<JsonNode> sequence = commitOrder(event);
        Fact fact = new Fact(key, time, null, sequence, record, 0, effect, fields);
        ObjectNode oldKey = Json.object()
                .put("id", event.at("/before/id").asText(key.path("id").asText()));
        return oldKey.equals(key)
                ? List.of(fact)
                : List.of(fact, new Fact(oldKey, time, null, sequence, record, 0, Effect.DELETE, Json.object()));
    }

    /**
     * In PostgreSQL, a snapshot's row comes right after the last commit before it, and a change comes no earlier than that
     * commit. In MySQL and SQL Server, the changes of one transaction tie.
     */
    private static List<JsonNode> commitOrder(JsonNode event) {
        JsonNode source = event.path("source");
        if (source.has("file")) {
            return List.of(TextNode.valueOf(source.path("file").asText().replace("bin.", "")), source.path("pos"));
        }
        if (source.has("commit_lsn")) {
            return List.of(
                    source.path("commit_lsn"),
                    IntNode.valueOf(event.path("op").asText().equals("r") ? 0 : 1));
        }
        JsonNode commit = Json.parse(event.at("/source/sequence").asText()).path(0);
        JsonNode lsn = event.at("/source/lsn");
        if (event.path("op").asText().equals("r")) {
            return List.of(commit);
        }
        return commit.asLong() >= lsn.asLong() ? List.of(commit, lsn) : List.of(lsn);
    }

    static List<Fact> hubspot(Logged record, JsonNode event) {
        Moment time = Scale.TIMESTAMP.read(event.path("occurredAt"), ZoneOffset.UTC);

        BiFunction<JsonNode, Effect, Fact> factOf = (id, effect) -> new Fact(
                Json.object().put("objectId", id.asText()), time, null, List.of(), record, 0, effect, Json.object());
        String kind = event.path("subscriptionType").asText();
        if (kind.equals("contact.merge")) {
            return merge(event, factOf);
        }
        Fact fact = factOf.apply(
                event.path("objectId"),
                switch (kind) {
                    case "contact.deletion" -> Effect.DELETE;
                    case "contact.restore" -> Effect.RESTORE;
                    case "contact.privacyDeletion" -> Effect.ERASE;
                    default -> Effect.PARTIAL;
                });
        if (event.has("propertyName")) {
            String value = event.path("propertyValue").asText();
            fact.fields().put(event.path("propertyName").asText(), value.isEmpty() ? null : value);
        }
        return List.of(fact);
    }

    /** A merge into a new id ends the primary contact too, and creates the survivor. */
    private static List<Fact> merge(JsonNode event, BiFunction<JsonNode, Effect, Fact> factOf) {
        boolean toNewId = event.hasNonNull("newObjectId");
        JsonNode survivor = event.path(toNewId ? "newObjectId" : "primaryObjectId");
        Fact tookIn = factOf.apply(survivor, Effect.TOOK_IN);
        List<Fact> facts = new ArrayList<>(List.of(tookIn));
        event.path("mergedObjectIds").forEach(id -> facts.add(factOf.apply(id, Effect.MERGED)));
        if (toNewId) {
            facts.add(factOf.apply(event.path("primaryObjectId"), Effect.MERGED));
            facts.add(factOf.apply(survivor, Effect.PARTIAL));
        }
        facts.stream().filter(fact -> fact.effect() == Effect.MERGED).forEach(gone -> tookIn.fields()
                .putNull(Json.write(gone.key())));
        return facts;
    }

    static List<Fact> salesforce(Logged record, JsonNode event) {
        ObjectNode payload = event.path("payload").deepCopy();
        JsonNode header = payload.remove("ChangeEventHeader");
        ObjectNode fields = flatten(payload);
        Effect effect =
                switch (header.path("changeType").asText()) {
                    case "UPDATE" -> Effect.PARTIAL;
                    case "DELETE" -> Effect.DELETE;
                    default -> Effect.FULL;
                };
        Moment time = Scale.TIMESTAMP.read(header.path("commitTimestamp"), ZoneOffset.UTC);
        List<JsonNode> sequence = List.of(header.path("commitNumber"), header.path("sequenceNumber"));
        return header.path("recordIds")
                .valueStream()
                .map(id -> new Fact(Json.object().set("Id", id), time, null, sequence, record, 0, effect, fields))
                .toList();
    }

    private static ObjectNode flatten(ObjectNode payload) {
        ObjectNode fields = Json.object();
        payload.forEachEntry((name, value) -> {
            if (COMPOUNDS.containsKey(name)) {
                COMPOUNDS.get(name).forEach((part, column) -> {
                    if (value.isNull() || value.has(part)) {
                        fields.set(column, value.get(part));
                    }
                });
            } else if (value.has("diff")) {
                fields.putPOJO(
                        name, (Rewrite) old -> patch(old, value.path("diff").asText()));
            } else {
                fields.set(name, value);
            }
        });
        return fields;
    }

    /** Applies a diff that replaces one line. A text that is already the result stays: the diff came twice. */
    private static JsonNode patch(JsonNode old, String diff) {
        String[] diffLines = diff.split("\n", -1);
        String hash = diffLines[1].substring("+++ ".length());
        if (Sha256.hex(old.asText()).equals(hash)) {
            return old;
        }
        String result = old.asText().replace(diffLines[3].substring(1), diffLines[4].substring(1));
        return Sha256.hex(result).equals(hash) ? TextNode.valueOf(result) : MissingNode.getInstance();
    }
}
