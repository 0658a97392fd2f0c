package dev.retcon.databases;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.reference.Json;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real connectors, for a table whose key goes beyond the primary key, and whose rows leave and enter its filter. */
class DebeziumKeysIT {
    private static final String JOB = """
            tables:
              customer:
                key: [tenant, id]
                inputs:
                  - {topic: "@NAME.in", format: debezium, only_when: {land: FI}}
            """;

    private static final String[] SETUP = {"""
        create table customer (id int primary key, tenant int not null, land varchar(2), born date not null,
            plan varchar(9) not null default 'free', spend numeric(9,2) not null, paid boolean not null)""", """
        insert into customer (id, tenant, land, born, spend, paid) values (1, 7, 'FI', '2000-01-01', 1, true),
            (2, 7, 'FI', '2000-01-02', 2, true), (3, 7, 'SE', '2000-01-03', 3, true),
            (4, 0, 'FI', '2000-01-04', 4, true), (5, 7, 'FI', '2000-01-05', 5, true)"""};

    private static final int SNAPSHOT_EVENTS = 5;

    private static final String[] WITH_WHOLE_OLD_ROWS = {
        "update customer set land = 'SE' where id = 2",
        "update customer set land = 'FI' where id = 3",
        "delete from customer where id = 4",
        "update customer set tenant = 8 where id = 5"
    };

    /** Each of the two deletes is followed by a tombstone. */
    private static final int ALL_EVENTS = SNAPSHOT_EVENTS + 5 + 2;

    @TempDir
    private Path database;

    @TempDir
    private Path folder;

    @Test
    void postgreSqlNeedsItsFullReplicaIdentity() throws Exception {
        try (Server server = new PostgresServer(database)) {
            TestJob job =
                    run(server, "delete from customer where id = 1", "alter table customer replica identity full");

            assertThat(job.records("rejected")).singleElement().satisfies(rejected -> assertThat(new String(
                            rejected.headers().lastHeader("retcon.message").value(), UTF_8))
                    .contains("tenant", "REPLICA IDENTITY FULL"));
            assertThat(currentKeys(job)).containsExactlyInAnyOrder("7/1", "7/3", "8/5");
        }
    }

    @Test
    void mariaDbLogsWholeRows() throws Exception {
        try (Server server = new MariaDbServer(database)) {
            TestJob job = run(server, "delete from customer where id = 1");

            assertThat(job.records("rejected")).isEmpty();
            assertThat(currentKeys(job)).containsExactlyInAnyOrder("7/3", "8/5");
        }
    }

    private TestJob run(Server server, String... first) throws Exception {
        try (Session sql = new Session(server).run(SETUP);
                Capture capture = new Capture(server, folder, Map.of())) {
            capture.start();
            capture.awaitEvents(SNAPSHOT_EVENTS);
            sql.run(first).run(WITH_WHOLE_OLD_ROWS);

            TestJob job = new TestJob(folder, JOB);
            new Input(job).deliver(capture.awaitEvents(ALL_EVENTS));
            return job;
        }
    }

    private static List<String> currentKeys(TestJob job) {
        return job.rows("customer.current").stream()
                .map(Json::parse)
                .map(row -> row.path("tenant").asText() + "/" + row.path("id").asText())
                .toList();
    }
}
