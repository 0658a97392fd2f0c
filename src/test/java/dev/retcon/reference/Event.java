package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** A record to send: the partition is 0 or 1. */
public record Event(String topic, int partition, String json) {
    /** The members of an extract's records that are also sent as headers: its time, and in how many partitions it is closed. */
    static final String TAKEN = "taken";

    static final String CLOSE = "close";

    public static Map<String, byte[]> headersOf(String json) {
        Map<String, byte[]> headers = new HashMap<>();
        if (json.contains("\"" + TAKEN + "\":")) {
            JsonNode event = Json.parse(json);
            for (String name : new String[] {TAKEN, CLOSE}) {
                if (event.has(name)) {
                    headers.put("retcon." + name, event.path(name).asText().getBytes(StandardCharsets.UTF_8));
                }
            }
        }
        return headers;
    }

    /** A bad record in the same partition: cut short, or without a key, a time or a time that can be read. */
    public Event spoiled(Random random) {
        String bad = Draws.oneOf(
                random,
                "{\"id\":1,\"tier\":",
                "{\"t\":1600000000000}",
                "{\"id\":1,\"tier\":\"bad\"}",
                "{\"id\":1,\"t\":\"soon\",\"tier\":\"bad\"}");
        return new Event(topic, partition, bad);
    }

    @Override
    public String toString() {
        return topic + "/" + partition + " " + json.replaceAll("(.)\\1{99,}", "$1...");
    }
}
