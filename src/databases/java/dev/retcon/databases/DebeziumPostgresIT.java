package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A real database, its real connector and the real job. The expected history is the database's own: what the table
 * held after each transaction, from that transaction's commit time.
 */
class DebeziumPostgresIT {
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

    private static final String JOB = """
            tables:
              customer:
                key: [id]
                names: {is_current: null, version_id: null}
                inputs:
                  - {topic: "@NAME.in", format: debezium}
            """;

    /** The memo, photo and scores of the first row are long enough to be TOASTed. */
    private static final String SETUP = """
            create table customer (id int primary key, plan text default 'free', spend numeric(9,2), rate numeric,
                born date, seen timestamp, paid timestamptz, memo text, photo bytea, scores int[]);
            alter table customer alter memo set storage external, alter photo set storage external,
                alter scores set storage external;
            insert into customer values
                (1, 'free', 12.50, 0.000000000000000000001234, '1961-07-04', '2025-03-26 12:31:45.822001',
                    '2025-03-26 12:00:00+02', repeat('Zoë, "Z". ', 900), decode(repeat('00ff', 4000), 'hex'),
                    array(select generate_series(1, 3000))),
                (2, 'pro', -9999999.99, 1e25, '2000-02-29', null, null, 'short', null, null),
                (3, null, null, null, null, null, null, null, null, null)
            """;

    private static final List<String> TRANSACTIONS = List.of(
            "update customer set plan = 'pro' where id = 1",
            """
            update customer set spend = 1 where id = 1;
            update customer set spend = 2, born = '1969-12-31' where id = 1;
            insert into customer (id) values (4);
            update customer set spend = 0.10 where id = 1;
            delete from customer where id = 4""",
            "update customer set plan = plan where id = 1",
            "update customer set id = 20 where id = 2",
            "delete from customer where id = 3",
            "insert into customer (id, plan, rate) values (3, null, 1.50)",
            "update customer set memo = memo || 'More.', paid = null where id = 1",
            "delete from customer where id = 20",
            """
            insert into customer (id) values (5);
            truncate customer;
            insert into customer (id, plan, rate) values (3, null, 1.50), (6, 'pro', 2)""");

    private static final int SNAPSHOT_EVENTS = 3;

    /** Each delete is followed by a tombstone, and a key change is a delete and a create. */
    private static final int ALL_EVENTS = SNAPSHOT_EVENTS + 1 + 6 + 1 + 3 + 2 + 1 + 1 + 2 + 4;

    private static final String ROWS = """
            select json_strip_nulls(json_build_object('id', id::text, 'plan', plan, 'spend', trim_scale(spend),
                'rate', trim_scale(rate), 'born', born, 'seen', %s, 'paid', %s, 'memo', memo,
                'photo', translate(encode(photo, 'base64'), E'\\n', ''), 'scores', scores))
            from customer""".formatted(spelled("seen"), spelled("paid at time zone 'UTC'"));

    private final List<JsonNode> history = new ArrayList<>();
    private final Map<String, ObjectNode> openVersions = new HashMap<>();
    private Map<String, JsonNode> current = Map.of();

    @Test
    void shuffledAndRepeatedEventsGiveTheDatabasesOwnHistory(@TempDir Path database, @TempDir Path folder)
            throws Exception {
        List<Event> events = capture(database, folder);
        assertThat(events).hasSize(ALL_EVENTS).anyMatch(event -> event.holds("__debezium_unavailable_value"));
        assertThat(history).hasSize(9);

        List<Event> log = new ArrayList<>(events);
        log.addAll(events);
        Collections.shuffle(log, new Random(1));
        TestJob job = new TestJob(folder, JOB);
        Input input = new Input(job);
        input.deliver(log.subList(0, 12));
        input.deliver(log.subList(12, log.size()));

        assertThat(job.records("rejected")).isEmpty();
        assertThat(job.rows("customer.current"))
                .map(JSON::readTree)
                .containsExactlyInAnyOrderElementsOf(current.values());
        assertThat(job.rows("customer.history")).map(JSON::readTree).containsExactlyInAnyOrderElementsOf(history);
    }

    private List<Event> capture(Path database, Path folder) throws IOException, SQLException {
        try (PostgresServer server = new PostgresServer(database);
                Connection connection = server.connect();
                Statement sql = connection.createStatement()) {
            sql.execute(SETUP);
            try (Capture capture = new Capture(server, folder, Map.of("skipped.operations", "none"))) {
                capture.start();
                Map<String, String> snapshotTimes = new HashMap<>();
                for (Event event : capture.awaitEvents(SNAPSHOT_EVENTS)) {
                    String time = "timestamp 'epoch' + interval '%d microseconds'".formatted(event.micros());
                    snapshotTimes.put(String.valueOf(event.id()), one(sql, "select " + spelled(time)));
                }
                noteVersions(sql, snapshotTimes::get);
                for (String statements : TRANSACTIONS) {
                    String time = commit(sql, statements);
                    noteVersions(sql, id -> time);
                }
                return capture.awaitEvents(ALL_EVENTS);
            }
        }
    }

    /** Runs one transaction, and gives its commit time. */
    private static String commit(Statement sql, String statements) throws SQLException {
        sql.execute("begin; " + statements);
        String id = one(sql, "select pg_current_xact_id()");
        sql.execute("commit");
        return one(sql, "select " + spelled("pg_xact_commit_timestamp('" + id + "') at time zone 'UTC'"));
    }

    /** Ends the version of each row that changed or went, and opens one for each that changed or came. */
    private void noteVersions(Statement sql, UnaryOperator<String> timeOfId) throws IOException, SQLException {
        Map<String, JsonNode> rows = new HashMap<>();
        try (ResultSet result = sql.executeQuery(ROWS)) {
            while (result.next()) {
                JsonNode row = JSON.readTree(result.getString(1));
                rows.put(row.get("id").asText(), row);
            }
        }
        current.forEach((id, row) -> {
            if (!row.equals(rows.get(id))) {
                openVersions.remove(id).put("valid_to", timeOfId.apply(id));
            }
        });
        rows.forEach((id, row) -> {
            if (!row.equals(current.get(id))) {
                ObjectNode version = row.deepCopy();
                history.add(version.put("valid_from", timeOfId.apply(id)).putNull("valid_to"));
                openVersions.put(id, version);
            }
        });
        current = rows;
    }

    private static String spelled(String timestamp) {
        return "to_char(" + timestamp + ", 'YYYY-MM-DD\"T\"HH24:MI:SS.US\"Z\"')";
    }

    private static String one(Statement sql, String query) throws SQLException {
        try (ResultSet result = sql.executeQuery(query)) {
            assertThat(result.next()).isTrue();
            return result.getString(1);
        }
    }
}
