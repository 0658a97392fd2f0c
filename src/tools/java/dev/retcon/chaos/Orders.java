package dev.retcon.chaos;

import dev.retcon.config.file.JobFile;
import dev.retcon.engine.orders.Erase;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.local.Broker;
import dev.retcon.reference.Event;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Model;
import dev.retcon.testkit.Outcome;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Sends extracts, gives orders with Retcon's own commands, and tells the model. A fault is meant to strike while they are carried out. */
final class Orders {
    static final Instant START = Instant.parse("2020-03-01T00:00:00Z");
    private static final int UNDONE_RECORDS = 200;

    private final String job;
    private final Feed feed;
    private final Random random;
    private long extractRecords;
    private int extracts;
    private int undos;
    private int erases;

    Orders(Path jobFile, Feed feed, Random random) {
        this.job = jobFile.toString();
        this.feed = feed;
        this.random = random;
    }

    void giveOne() {
        switch ((extracts + undos + erases) % 3) {
            case 0 -> extract();
            case 1 -> undo();
            default -> erase();
        }
    }

    @Override
    public String toString() {
        return extracts + " extracts, " + undos + " undos, " + erases + " erases";
    }

    /** Of half the keys, at any time among the other records'. Its close makes the job sweep all keys. */
    private void extract() {
        String topic = JobFile.read(Path.of(job)).name() + Load.NIGHTLY;
        // The milliseconds keep it apart from every other extract.
        Instant taken = START.plusSeconds(random.nextInt(Load.TIMES)).plusMillis(++extracts);
        int[] keys = IntStream.range(0, Load.KEYS)
                .filter(key -> random.nextBoolean())
                .toArray();
        for (int key : keys) {
            String row = "{\"id\":%d,\"name\":\"Name %d\",\"taken\":\"%s\"}".formatted(key, random.nextInt(3), taken);
            feed.send(new Event(topic, random.nextInt(2), row));
        }
        for (int partition = 0; partition < 2; partition++) {
            feed.send(new Event(topic, partition, "{\"close\":2,\"taken\":\"" + taken + "\"}"));
        }
        extractRecords += keys.length + 2;
    }

    private void undo() {
        // Each of the four live partitions holds more than a sixth of their records.
        long from = random.nextLong(Math.max(1, (feed.sent() - extractRecords) / 6 - UNDONE_RECORDS));
        long to = from + UNDONE_RECORDS;
        String topic = JobFile.read(Path.of(job)).name() + (random.nextBoolean() ? ".in" : Load.BILLING);
        int partition = random.nextInt(2);
        Model model = feed.model();
        Outcome.of("undo", job, "--topic=" + topic, "--partition=" + partition, "--offsets", from + "-" + to, "--write")
                .succeeded();
        model.undo(
                record -> record.topic().equals(topic)
                        && record.partition() == partition
                        && record.offset() >= from
                        && record.offset() <= to,
                null);
        undos++;
    }

    void erase() {
        int key = random.nextInt(Load.DEEP_KEYS);
        Instant until = START.plusSeconds(random.nextInt(Load.TIMES / 4));
        Outcome.of("erase", job, "--key", String.valueOf(key), "--until", until.toString(), "--write")
                .succeeded();
        feed.model().erase("{\"id\":" + key + "}", "\"" + until + "\"", lastErase());
        erases++;
    }

    /** When it was given, which decides what it found waiting. */
    private long lastErase() {

        try (Broker broker = Broker.open(JobFile.read(Path.of(job)), notice -> {})) {
            List<Erase> erases = OrderLog.read(broker.job()).all(Erase.class);
            return erases.get(erases.size() - 1).at();
        }
    }
}
