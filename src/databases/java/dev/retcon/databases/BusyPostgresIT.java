package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A transaction that is open across a snapshot can have both an earlier time and a lower lsn than the snapshot's rows. */
class BusyPostgresIT {
    private static final int WITH_LONG_MEMO = 1;
    private static final int FIRST_OF_RELAY = 11;

    private static final String SLOT_IS_READY = "select 1 from pg_replication_slots where confirmed_flush_lsn > '0/0'";

    private static Recording recording;

    @BeforeAll
    static void record(@TempDir Path database, @TempDir Path folder) throws Exception {
        int updatedAcross;
        try (Server server = new PostgresServer(database);
                // The pause between the making of the slot and the reading of the rows, in which the test commits.
                Shop shop = new Shop(server, folder, Map.of("snapshot.delay.ms", "5000"))) {
            shop.sql()
                    .run(
                            "alter table customer alter memo set storage external",
                            "update customer set memo = repeat('Long. ', 2000) where id = " + WITH_LONG_MEMO);
            updatedAcross = startConnectorInsideTransactions(server, shop);
            shop.writers().start();
            shop.awaitStreaming();
            shop.snapshotIncrementally();
            shop.capture().stopStoringOffsets();
            shop.sql().run("update customer set note = 'same memo' where id = " + WITH_LONG_MEMO);
            shop.restartConnector();
            recording = shop.finish();
        }
        for (int id : List.of(updatedAcross, updatedAcross + 2)) {
            recording.assertDatedBeforeWhatItFollows(id, Event::isInitial);
            assertThat(recording.lastChange(id).source().getInt64("lsn"))
                    .isLessThan(recording.first(id, Event::isInitial).source().getInt64("lsn"));
        }
        assertThat(recording.lastChange(updatedAcross).source().getString("sequence"))
                .as("the first transaction of all, which follows no commit")
                .startsWith("[null,");
        assertThat(recording.lastChange(WITH_LONG_MEMO)).matches(event -> event.holds("__debezium_unavailable_value"));
    }

    @Test
    void theCurrentTableIsTheDatabases(@TempDir Path folder) throws Exception {
        recording.assertEnvelopesGiveTheTable(folder);
    }

    @Test
    void soItIsByTheManualsRecipeForFlattenedEvents(@TempDir Path folder) throws Exception {
        recording.assertFlattenedEventsGiveTheTable(folder);
    }

    /**
     * A new slot waits for the open transactions, and then for those that began meanwhile, but not for a third lot. So
     * pairs of them relieve each other until the slot is ready. The last pair updates the returned id, and deletes the
     * next odd one.
     */
    private static int startConnectorInsideTransactions(Server server, Shop shop) throws SQLException {
        int id = FIRST_OF_RELAY;
        OpenPair open = OpenPair.begin(server, id);
        shop.capture().start();
        while (slotWaitsFor(open, shop)) {
            id += 4;
            OpenPair next = OpenPair.begin(server, id);
            open.commit();
            open = next;
        }
        open.commit();
        return id;
    }

    private static boolean slotWaitsFor(OpenPair open, Shop shop) {
        String waits = "select 1 from pg_stat_replication where pg_backend_pid() = any(pg_blocking_pids(pid))";
        shop.capture().awaitThat("the slot", () -> shop.sql().finds(SLOT_IS_READY) || open.finds(waits));
        return !shop.sql().finds(SLOT_IS_READY);
    }

    private record OpenPair(Session updating, Session deleting) {
        static OpenPair begin(Server server, int id) throws SQLException {
            return new OpenPair(
                    new Session(server).run("begin", "update customer set note = 'across the slot' where id = " + id),
                    new Session(server).run("begin", "delete from customer where id = " + (id + 2)));
        }

        /** Asks in both sessions. A transaction would otherwise keep the first statistics that it saw. */
        boolean finds(String query) {
            String afresh = "select pg_stat_clear_snapshot()";
            return updating.run(afresh).finds(query) || deleting.run(afresh).finds(query);
        }

        void commit() throws SQLException {
            updating.run("commit").close();
            deleting.run("commit").close();
        }
    }
}
