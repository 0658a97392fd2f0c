package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** MariaDB dates a change by the second in which its statement began, however long it then waited or stayed open. */
class BusyMariaDbIT {
    private static final int UPDATED_AFTER_A_WAIT = 1;
    private static final int DELETED_AFTER_A_WAIT = 3;

    private static Recording recording;

    @BeforeAll
    static void record(@TempDir Path folder) throws Exception {
        try (Server server = new MariaDbServer(folder);
                Shop shop = new Shop(server, folder, Map.of())) {
            shop.writers().start();
            await("a first write").atMost(Duration.ofMinutes(1)).until(() -> shop.sql()
                    .finds("select id from customer where note like 'write%'"));
            shop.capture().start();
            shop.awaitStreaming();
            shop.snapshotIncrementally();
            shop.capture().stopStoringOffsets();
            waitForLock(server, shop, UPDATED_AFTER_A_WAIT, "update customer set note = 'waited'");
            waitForLock(server, shop, DELETED_AFTER_A_WAIT, "delete from customer");
            shop.restartConnector();
            recording = shop.finish();
        }
        assertThat(recording.events()).anyMatch(event -> event.isInitial() && event.holds("note=write"));
        recording.assertDatedBeforeWhatItFollows(UPDATED_AFTER_A_WAIT, Event::isStreamed);
        recording.assertDatedBeforeWhatItFollows(DELETED_AFTER_A_WAIT, Event::isStreamed);
    }

    @Test
    void theCurrentTableIsTheDatabases(@TempDir Path folder) throws Exception {
        recording.assertEnvelopesGiveTheTable(folder);
    }

    @Test
    void soItIsByTheManualsRecipeForFlattenedEvents(@TempDir Path folder) throws Exception {
        recording.assertFlattenedEventsGiveTheTable(folder);
    }

    /** The statement begins a second before the one that holds the row's lock. */
    private static void waitForLock(Server server, Shop shop, int id, String statement) throws SQLException {
        String where = " where id = " + id;
        try (Session holder = new Session(server);
                Session waiter = new Session(server)) {
            holder.run("begin", "select * from customer" + where + " for update");
            CompletableFuture<Session> waiting = CompletableFuture.supplyAsync(() -> waiter.run(statement + where));
            String running = "select id from information_schema.processlist where info = \"" + statement + where + "\"";
            shop.capture().awaitThat("the waiting statement", () -> shop.sql().finds(running));
            holder.run("do sleep(1)", "update customer set note = 'held the lock'" + where, "commit");
            waiting.join();
        }
    }
}
