package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.reference.Event;
import dev.retcon.reference.Events;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Settings;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL holds the model's tables through all that can happen to a job, to its sync and to the database. */
@Timeout(240)
class SyncIT {
    private static final String TABLE = """
            key: [id]
            columns: {id: long, tier: string, name: string, score: 'decimal(9,2)', active: boolean, note: string,
                      home: json, tags: json%s}
            track_except: [note]
            inputs:
              - {topic: "@NAME.in", time: t, sequence: [seq], delete_when: {op: delete}, restore_when: {op: restore}}
            """;
    private static final String SYNC_WAITS =
            "select 1 from pg_stat_activity where application_name = 'retcon sync' and wait_event_type = 'Lock'";

    private final Random random = new Random(17);

    @TempDir
    Path folder;

    private TestJob job;
    private PostgresServer server;
    private Feed feed;
    private Events events;
    private JavaProcess sync;

    @Test
    void theTablesAreTheModels(@TempDir Path database) throws Exception {
        job = new TestJob(folder, TestJob.CUSTOMERS);
        Settings settings = declare("");
        events = new Events(settings, new Events.Shape(300, 200, 0.1, 0));
        try (PostgresServer started = new PostgresServer(database);
                Feed opened = new Feed(TestBroker.shared().address(), settings);
                OverlapWatch watch = new OverlapWatch(started, "customer_history")) {
            server = started;
            feed = opened;
            startSync();
            try (TestJob.Running run = job.start()) {
                send(3_000);
                awaitModel();
                killSyncWhileItWaitsFor("lock customer_current in share mode");
                killSyncBeforeItSavesItsOffsets();
                awaitModel();
                watch.assertNoneSeen();

                crashTheDatabaseUnderSync();
                awaitModel();
                undo();
                erase();
                run.stop().succeeded();
            }
            addAColumn();
            awaitModel();
            watch.assertNoneSeen();

            sync.signal("TERM");
            sync.awaitSuccess(Duration.ofSeconds(30));
        } finally {
            if (sync != null) {
                sync.close();
            }
        }
    }

    /** A lock on all of {@code _retcon_sync} would stop it earlier, when it renews its lease. */
    private void killSyncBeforeItSavesItsOffsets() throws Exception {
        try (Session sql = new Session(server)) {
            sql.run("""
                    create function hold() returns trigger language plpgsql
                        as 'begin perform pg_advisory_xact_lock(1); return new; end';
                    create trigger hold before update on _retcon_sync
                        for each row when (old.offsets <> new.offsets) execute function hold()""");
        }
        killSyncWhileItWaitsFor("select pg_advisory_xact_lock(1)");
    }

    /** A lock holds it up in the middle of a transaction, with the history already written. */
    private void killSyncWhileItWaitsFor(String lock) throws Exception {
        try (Session holder = new Session(server);
                Session sql = new Session(server)) {
            holder.run("begin", lock);
            send(1_000);
            soon().until(() -> sql.finds(SYNC_WAITS + " and backend_xid is not null"));
            sync.close();
        }
        startSync();
    }

    private void crashTheDatabaseUnderSync() throws Exception {
        try (Session holder = new Session(server);
                Session sql = new Session(server)) {
            holder.run("begin", "lock customer_current in share mode");
            send(1_000);
            soon().until(() -> sql.finds(SYNC_WAITS));
            server.close();
        }
        send(1_000);
        soon().until(() -> sync.output().contains("No connection to PostgreSQL"));
        server.start();
    }

    private void undo() throws Exception {
        List<String> before = feed.model().history();
        job.command("undo", "--topic", job.topic("in"), "--partition", "0", "--offsets", "500-1499", "--write")
                .succeeded();
        feed.model().undo(record -> record.partition() == 0 && record.offset() >= 500 && record.offset() <= 1499, null);
        assertThat(feed.model().history()).hasSizeLessThan(before.size());
        awaitModel();
    }

    private void erase() throws Exception {
        try (Session sql = new Session(server)) {
            assertThat(sql.finds("select 1 from customer_history where id = 7 and note is not null"))
                    .isTrue();
            job.command("erase", "--key", "7", "--until", "2021-01-01", "--write")
                    .succeeded();
            feed.model().erase("{\"id\":7}", "\"2021-01-01\"");
            awaitModel();
            assertThat(sql.finds("select 1 from customer_history where id = 7")).isFalse();
            assertThat(sql.finds("select 1 from customer_audit where id = 7")).isFalse();
        }
    }

    /** The sync goes on meanwhile. */
    private void addAColumn() {
        feed.model().edit(declare(", seats: long"));
        job.command("repair", "--write").succeeded();
        feed.send(new Event(job.topic("in"), 0, "{\"id\":1,\"t\":\"2020-03-01T00:00:50.5Z\",\"seats\":12}"));
        job.runOnce();
        assertThat(feed.model().history()).anyMatch(row -> row.contains("\"seats\":12"));
    }

    private Settings declare(String moreColumns) {
        String table = TABLE.formatted(moreColumns);
        job.edit("target_lag: 1s\nflink: {parallelism.default: 2}\ntables:\n  customer:\n" + table.indent(4));
        return Settings.of(table.replace("@NAME", job.name()));
    }

    /** In no order of time, so most are late. */
    private void send(int count) {
        for (int i = 0; i < count; i++) {
            feed.send(events.next(random));
        }
    }

    private void startSync() {
        sync = SyncProcess.start(job, "64m", Map.of(), "--to", server.url(), "--audit");
    }

    private void awaitModel() throws Exception {
        List<String> history = feed.model().history();
        List<String> current = feed.model().current();
        try (Session sql = new Session(server)) {
            soon().pollInterval(Duration.ofMillis(500))
                    .ignoreException(IllegalStateException.class)
                    .untilAsserted(() -> {
                        sql.assertHolds("customer_history", history);
                        sql.assertHolds("customer_current", current);
                        assertThat(
                                        sql.column(
                                                "select to_jsonb(a) - '{known_from,known_to,cause}'::text[] from customer_audit a where known_to is null order by id, valid_from"))
                                .isEqualTo(sql.column(
                                        "select to_jsonb(h) from customer_history h order by id, valid_from"));
                    });
        }
    }

    private ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(60))
                .dontCatchUncaughtExceptions()
                .failFast(() -> assertThat(sync.isAlive()).as(sync::output).isTrue());
    }
}
