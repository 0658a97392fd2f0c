package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL holds the model's tables through all that can happen to a job, to its sync and to the database. */
@Timeout(240)
class SyncIT {

    private static final String SYNC_WAITS =
            "select 1 from pg_stat_activity where application_name = 'retcon sync' and wait_event_type = 'Lock'";

    @TempDir
    Path folder;

    private TestJob job;
    private PostgresServer server;
    private SyncedCustomers customers;
    private JavaProcess sync;

    @Test
    void theTablesAreTheModels(@TempDir Path database) throws Exception {
        job = new TestJob(folder, TestJob.CUSTOMERS);

        try (PostgresServer started = new PostgresServer(database);
                SyncedCustomers opened = new SyncedCustomers(job);
                OverlapWatch watch = new OverlapWatch(started, "customer_history")) {
            server = started;
            customers = opened;
            startSync();
            try (TestJob.Running run = job.start()) {
                customers.send(3_000);
                awaitModel();
                killSyncWhileItWaitsFor("lock customer_current in share mode");
                killSyncBeforeItSavesItsOffsets();
                awaitModel();
                watch.assertNoneSeen();

                crashTheDatabaseUnderSync();
                awaitModel();
                customers.undo();
                awaitModel();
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
            customers.send(1_000);
            soon().until(() -> sql.finds(SYNC_WAITS + " and backend_xid is not null"));
            sync.close();
        }
        startSync();
    }

    private void crashTheDatabaseUnderSync() throws Exception {
        try (Session holder = new Session(server);
                Session sql = new Session(server)) {
            holder.run("begin", "lock customer_current in share mode");
            customers.send(1_000);
            soon().until(() -> sql.finds(SYNC_WAITS));
            server.close();
        }
        customers.send(1_000);
        soon().until(() -> sync.output().contains("No connection to PostgreSQL"));
        server.start();
    }

    private void erase() throws Exception {
        try (Session sql = new Session(server)) {
            assertThat(sql.finds(
                            "select 1 from customer_history where note is not null and id = " + SyncedCustomers.ERASED))
                    .isTrue();
            customers.erase();
            awaitModel();
            assertThat(sql.finds("select 1 from customer_history where id = " + SyncedCustomers.ERASED))
                    .isFalse();
            assertThat(sql.finds("select 1 from customer_audit where id = " + SyncedCustomers.ERASED))
                    .isFalse();
        }
    }

    /** The sync goes on meanwhile. */
    private void addAColumn() {
        customers.declareAColumn();
        job.command("repair", "--write").succeeded();
        customers.fillTheColumn();
    }

    private void startSync() {
        sync = SyncProcess.start(job, "64m", Map.of(), "--to", server.url(), "--audit");
    }

    private void awaitModel() throws Exception {
        List<String> history = customers.history();
        List<String> current = customers.current();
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
