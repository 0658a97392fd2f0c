package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.reference.Event;
import dev.retcon.reference.Events;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Settings;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.util.List;
import java.util.Random;

/** A job with a table of many types, the changes and orders that the tests of each target give it, and its model. */
final class SyncedCustomers implements AutoCloseable {
    /** The key that {@link #erase} erases. */
    static final int ERASED = 7;

    private static final String TABLE = """
            key: [id]
            columns: {id: long, tier: string, name: string, score: 'decimal(9,2)', active: boolean, note: string,
                      home: json, tags: json%s}
            track_except: [note]
            inputs:
              - {topic: "@NAME.in", time: t, sequence: [seq], delete_when: {op: delete}, restore_when: {op: restore}}
            """;

    private final Random random = new Random(17);
    private final TestJob job;
    private final Events events;
    private final Feed feed;

    SyncedCustomers(TestJob job) {
        this.job = job;
        Settings settings = declare("");
        events = new Events(settings, new Events.Shape(300, 200, 0.1, 0));
        feed = new Feed(TestBroker.shared().address(), settings);
    }

    List<String> history() {
        return feed.model().history();
    }

    List<String> current() {
        return feed.model().current();
    }

    /** In no order of time, so most are late. */
    void send(int count) {
        for (int i = 0; i < count; i++) {
            feed.send(events.next(random));
        }
    }

    void undo() {
        List<String> before = history();
        job.command("undo", "--topic", job.topic("in"), "--partition", "0", "--offsets", "500-1499", "--write")
                .succeeded();
        feed.model().undo(record -> record.partition() == 0 && record.offset() >= 500 && record.offset() <= 1499, null);
        assertThat(history()).hasSizeLessThan(before.size());
    }

    void erase() {
        job.command("erase", "--key", Integer.toString(ERASED), "--until", "2021-01-01", "--write")
                .succeeded();
        feed.model().erase("{\"id\":" + ERASED + "}", "\"2021-01-01\"");
    }

    /** Declares {@code seats}. The job must be stopped. */
    void declareAColumn() {
        feed.model().edit(declare(", seats: long"));
    }

    /** Sends a value for {@code seats}, and runs the job once. */
    void fillTheColumn() {
        feed.send(new Event(job.topic("in"), 0, "{\"id\":1,\"t\":\"2020-03-01T00:01:50.5Z\",\"seats\":12}"));
        job.runOnce();
        assertThat(history()).anyMatch(row -> row.contains("\"seats\":12"));
    }

    @Override
    public void close() {
        feed.close();
    }

    private Settings declare(String moreColumns) {
        String table = TABLE.formatted(moreColumns);
        job.edit("target_lag: 1s\nflink: {parallelism.default: 2}\ntables:\n  customer:\n" + table.indent(4));
        return Settings.of(table.replace("@NAME", job.name()));
    }
}
