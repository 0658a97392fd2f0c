package dev.retcon.databases;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A table in use, its connector, and what befalls them on any database. Ids below 100 are for a test's own
 * transactions. The incremental snapshot reads only even ids, since a fresh row would cover up an earlier fault.
 */
final class Shop implements AutoCloseable {
    private static final int UPDATED_ACROSS = 2;
    private static final int DELETED_ACROSS = 4;
    private static final int MARKER = 99;
    private static final int FIRST_FILLER = 100;
    private static final int LAST_ID = 1_000_000;
    private static final String BEFORE_RESTART = "before the restart";

    private final Server server;
    private final Session sql;
    private final Capture capture;
    private final Writers writers;

    Shop(Server server, Path folder, Map<String, String> connectorSettings) throws SQLException {
        this.server = server;
        sql = new Session(server);
        String rows = IntStream.concat(IntStream.range(1, Writers.FIRST_ID + Writers.IDS), IntStream.of(LAST_ID))
                .mapToObj(id -> "(" + id + ", 'first')")
                .collect(joining(", "));
        sql.run(
                "create table signals (id varchar(64) primary key, type varchar(32), data varchar(2048))",
                "create table customer (id int primary key, note varchar(40), plan varchar(9) default 'free', memo text)",
                "insert into customer (id, note) values " + rows);
        Map<String, String> settings = new HashMap<>(connectorSettings);
        settings.put("signal.data.collection", server.qualified("signals"));
        settings.put("incremental.snapshot.chunk.size", "25");
        capture = new Capture(server, folder, settings);
        writers = new Writers(server);
    }

    Session sql() {
        return sql;
    }

    Capture capture() {
        return capture;
    }

    Writers writers() {
        return writers;
    }

    /** Waits until the connector has sent the initial snapshot, and some changes after it. */
    void awaitStreaming() {
        capture.awaitEvent("the snapshot's last row", event -> event.id() == LAST_ID);
        awaitMoreChanges();
    }

    /** A transaction writes before the first chunk is read, and commits after that but before the chunk is sent. */
    void snapshotIncrementally() throws SQLException {
        String request = """
                {"data-collections": ["%1$s"],
                 "additional-conditions": [{"data-collection": "%1$s", "filter": "id %% 2 = 0"}]}\
                """.formatted(server.qualified("customer"));
        try (Session open = new Session(server)) {
            open.run(
                    "begin",
                    "update customer set note = 'across a chunk' where id = " + UPDATED_ACROSS,
                    "delete from customer where id = " + DELETED_ACROSS);
            // The connector reads the chunk before it sends the signal. The filler keeps it from going on to the rows.
            capture.atNextSignal(() -> open.run("commit"));
            sql.run(
                    "begin",
                    "insert into signals values ('all', 'execute-snapshot', '" + request + "')",
                    "update customer set note = 'filler' where id between %d and %d"
                            .formatted(FIRST_FILLER, FIRST_FILLER + 2 * Capture.READ_AHEAD),
                    "commit");
            capture.awaitEvent("the open transaction", event -> event.id() == DELETED_ACROSS && event.isStreamed());
        }
    }

    /** Restarts a connector that has lost its offsets since {@link Capture#stopStoringOffsets}. */
    void restartConnector() throws IOException {
        awaitMoreChanges();
        catchUp(BEFORE_RESTART);
        capture.stop();
        capture.start();
        catchUp("after the restart");
    }

    /** Stops the writers, and returns once the connector has sent all that they did. */
    Recording finish() throws IOException {

        capture.awaitEvent("the last chunk", event -> event.id() == LAST_ID && event.isIncremental());
        capture.awaitEvent("a key change", Event::isDeleteOfKeyChange);
        writers.stop();
        catchUp("at the end");
        capture.stop();

        Recording recording = new Recording(capture.events(), sql.rows("select * from customer"));
        for (int id : List.of(UPDATED_ACROSS, DELETED_ACROSS)) {
            recording.assertDatedBeforeWhatItFollows(id, Event::isIncremental);
        }
        assertThat(recording.events().stream().filter(event -> event.writes(BEFORE_RESTART)))
                .as("a change that was sent again")
                .hasSize(2);
        return recording;
    }

    @Override
    public void close() throws IOException, SQLException {
        try (sql;
                capture) {
            writers.stop();
        }
    }

    private void awaitMoreChanges() {
        long wanted = changesSent() + 200;
        capture.awaitThat("more changes", () -> changesSent() >= wanted);
    }

    private long changesSent() {
        return capture.events().stream().filter(Event::isStreamed).count();
    }

    /** Waits until the connector has sent all that is committed now. */
    private void catchUp(String note) {
        sql.run("update customer set note = '" + note + "' where id = " + MARKER);
        capture.awaitEvent(note, event -> event.writes(note));
    }
}
