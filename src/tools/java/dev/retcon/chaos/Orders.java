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
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Sends extracts, gives orders with Retcon's own commands, and tells the model. A fault is meant to strike while they are carried out. */
final class Orders {
    static final Instant START = Instant.parse("2020-03-01T00:00:00Z");
    private static final int UNDONE_RECORDS = 200;
    private static final int MOST_BLOCKS_OF_DEEP_KEYS = 4;

    private final String job;
    private final Feed feed;
    private final Random random;
    private final Tally tally;
    private long extractRecords;
    private int extracts;
    private int blocks;
    private int given;

    Orders(Path jobFile, Feed feed, Random random, Tally tally) {
        this.tally = tally;
        this.job = jobFile.toString();
        this.feed = feed;
        this.random = random;
    }

    /** Returns whether it makes the job sweep all keys. */
    boolean giveOne() {
        int turn = given++ % 8;
        switch (turn) {
            case 1, 6 -> undo();
            case 2 -> erase();
            case 3, 5 -> forget(turn == 3);
            default -> {
                extract();
                return true;
            }
        }
        return false;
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
        tally.add("extracts", 1);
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
        tally.add("undos", 1);
    }

    void erase() {
        int key = random.nextInt(Load.DEEP_KEYS);
        Instant until = START.plusSeconds(random.nextInt(Load.TIMES / 4));
        Outcome.of("erase", job, "--key", String.valueOf(key), "--until", until.toString(), "--write")
                .succeeded();
        feed.model()
                .erase("{\"id\":" + key + "}", "\"" + until + "\"", lastErase().at());
        tally.add("erases up to a time", 1);
    }

    /** No block is lifted, since the model cannot know which records the job has read by the time that it hears of that. */
    private void forget(boolean blocking) {
        int key = random.nextInt(blocking && ++blocks > MOST_BLOCKS_OF_DEEP_KEYS ? Load.KEYS : Load.DEEP_KEYS);
        List<String> command = new ArrayList<>(List.of("erase", job, "--key=" + key, "--write"));
        if (blocking) {
            command.add("--block");
        }
        Outcome.of(command.toArray(String[]::new)).succeeded();
        Erase order = lastErase();
        feed.model().forget("{\"id\":" + key + "}", blocking, order.time() / 1_000, order.at());
        tally.add(blocking ? "blocks" : "erases of all", 1);
    }

    /** The last one of a command. The job adds those that records have given. */
    private Erase lastErase() {
        try (Broker broker = Broker.open(JobFile.read(Path.of(job)), notice -> {})) {
            return OrderLog.read(broker.job()).all(Erase.class).stream()
                    .filter(erase -> !erase.noted())
                    .reduce((earlier, later) -> later)
                    .orElseThrow();
        }
    }
}
