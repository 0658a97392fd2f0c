package dev.retcon.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.reference.Event;
import dev.retcon.reference.Events;
import dev.retcon.reference.Events.Shape;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Json;
import dev.retcon.reference.Settings;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * A backlog, and then about 200 records a second, from a thread of its own. Most go to a few keys, whose timelines fill
 * many pages, and the rest to many keys. Some fill the wide part of the row.
 */
final class Load implements AutoCloseable {
    static final String BILLING = ".billing";
    static final String NIGHTLY = ".nightly";
    static final int DEEP_KEYS = 40;
    static final int KEYS = 5_000;
    static final int TIMES = 20_000;

    private static final Shape DEEP = new Shape(DEEP_KEYS, TIMES, 0.1, 0.0005);
    private static final Shape MANY = new Shape(KEYS, TIMES, 0.1, 0.002);
    private static final int BACKLOG = 8_000;
    private static final int WIDE_COLUMNS = 24;

    private final CompletableFuture<Void> sending;

    /** A restore cannot bring back what was pruned, so the model would have to pass over its key. */
    private final boolean restores;

    private volatile boolean stopped;

    Load(Feed feed, Venue venue, long seed) {
        restores = venue != Venue.PRUNED;
        sending = CompletableFuture.runAsync(
                () -> send(feed, liveTable(venue.toString()), new Random(seed)), task -> new Thread(task).start());
    }

    /** The table that these records are for. Its first source also has the extracts of {@link Orders}. */
    static Settings table(String job) {
        Settings settings = liveTable(job);
        settings.table()
                .withArrayProperty("inputs")
                .addObject()
                .put("topic", job + NIGHTLY)
                .put("source", "crm")
                .put("rows", "extract")
                .putArray("exclude")
                .add("taken");
        return settings;
    }

    /** The second source sends full rows, which may have to wait. */
    private static Settings liveTable(String job) {
        Settings settings = Settings.standard(job + ".in");
        ObjectNode crm = ((ObjectNode) settings.table().at("/inputs/0")).put("source", "crm");
        ObjectNode billing = crm.deepCopy().put("topic", job + BILLING).put("source", "billing");
        settings.table()
                .withArrayProperty("inputs")
                .add(billing.put("rows", "full").put("future", "wait"));
        settings.table().withObjectProperty("prefer").putArray("tier").add("billing");
        ObjectNode columns = (ObjectNode) Json.parse("""
                {"id":"long","name":"string","tier":"string","score":"decimal(9,2)","active":"boolean",
                 "tags":"json","home":"json","note":"string"}""");
        IntStream.range(0, WIDE_COLUMNS).forEach(column -> columns.put("w" + column, "string"));
        ((ObjectNode) settings.table()).set("columns", columns);
        return settings;
    }

    /** Throws if a record could not be sent. */
    @Override
    public void close() {
        stopped = true;
        sending.join();
    }

    private void send(Feed feed, Settings settings, Random random) {
        while (!stopped) {
            Event event = new Events(settings, random.nextInt(10) < 7 ? DEEP : MANY).next(random);
            if (!restores && event.json().contains("\"restore\"")) {
                continue;
            }
            event = random.nextInt(10) == 0 ? widened(event, random) : event;
            event = event.topic().endsWith(BILLING) && random.nextInt(5) == 0 ? datedAhead(event, random) : event;
            feed.send(event);
            switch (random.nextInt(100)) {
                case 0 -> feed.sendBad(event.spoiled(random));
                case 1, 2, 3 -> feed.send(event);
                default -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(feed.sent() < BACKLOG ? 0 : 5));
            }
        }
    }

    /** By up to ten seconds, so that faults strike while changes wait and while they come due. */
    private static Event datedAhead(Event event, Random random) {
        JsonNode value = Json.parse(event.json());
        long time = System.currentTimeMillis() + random.nextInt(10_000);
        if (value instanceof ObjectNode fields && !fields.path("op").asText().equals("erase")) {
            // A note names the time that it was drawn for.
            fields.put("t", time).remove("note");
        }
        return new Event(event.topic(), event.partition(), Json.write(value));
    }

    private static Event widened(Event event, Random random) {
        JsonNode value = Json.parse(event.json());
        if (value instanceof ObjectNode fields) {
            IntStream.range(0, WIDE_COLUMNS).forEach(column -> fields.put("w" + column, "value " + random.nextInt(4)));
        }
        return new Event(event.topic(), event.partition(), Json.write(value));
    }
}
