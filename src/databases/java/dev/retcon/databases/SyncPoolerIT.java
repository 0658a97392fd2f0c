package dev.retcon.databases;

import static dev.retcon.databases.Outputs.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code sync} through a pooler, which shares server sessions between clients from one transaction to the next. */
@Timeout(120)
class SyncPoolerIT {
    /** The pooler itself sets each client's name, and PL/pgSQL's settings appear once it is loaded. */
    private static final String SESSION_STATE = """
            select name || '=' || setting from pg_settings where name !~ 'application_name|plpgsql'
            union all select 'statement ' || name from pg_prepared_statements
            union all select 'table ' || relname from pg_class where relpersistence = 't'
            union all select 'lock ' || objid from pg_locks where locktype = 'advisory'
            """;

    private final List<String> written = new ArrayList<>();

    @TempDir
    Path folder;

    private Outputs outputs;
    private PostgresServer server;
    private Session sql;

    @BeforeEach
    void start(@TempDir Path database) throws Exception {
        outputs = new Outputs(folder);
        server = new PostgresServer(database);
        sql = new Session(server);
    }

    @AfterEach
    void stop() throws Exception {
        sql.close();
        server.close();
    }

    @Test
    void itLeavesNothingInASharedSessionAndStillKeepsASecondSyncOut() throws Exception {
        try (Pooler pooler = new Pooler(server, folder, 1);
                Session neighbour = new Session(pooler.connect())) {
            List<String> before = neighbour.column(SESSION_STATE);
            try (TestJob.Running first = outputs.job.follow("sync", "--to", pooler.url())) {
                addRowAndAwaitIt();
                addRowAndAwaitIt();
                assertThat(neighbour.column(SESSION_STATE)).isEqualTo(before);

                assertThat(once(pooler.url()).refused()).contains("Another `retcon sync` is writing to");
                addRowAndAwaitIt();
                first.stop().succeeded();
            }
            assertThat(once(pooler.url()).succeeded().err()).doesNotContain("Another");
            assertThat(neighbour.column(SESSION_STATE)).isEqualTo(before);
            assertThat(once(pooler.url().replace("postgres@", "loader@")).refused())
                    .contains("refused the login");
        }
    }

    /** A frozen sync looks like one that was killed, and it must not write once it wakes up. */
    @Test
    void aSilentSyncLosesItsClaimAndWaitsToGetItBack() throws Exception {
        try (Pooler pooler = new Pooler(server, folder, 3);
                JavaProcess first = SyncProcess.start(outputs.job, "64m", Map.of(), "--to", pooler.url())) {
            try (Session one = new Session(pooler.connect()).run("begin");
                    Session other = new Session(pooler.connect()).run("begin")) {
                addRowAndAwaitIt();
                one.run("commit");
                other.run("commit");
            }
            await().until(() -> freezeBetweenTransactions(first));
            try (TestJob.Running second = outputs.job.follow("sync", "--to", pooler.url())) {
                addRowAndAwaitIt();
                first.signal("CONT");
                await().until(() -> first.output().contains("Waiting for it to end"));
                addRowAndAwaitIt();
                assertThat(second.stop().succeeded().out().lines())
                        .filteredOn(line -> line.contains("t_history: 1 row written"))
                        .hasSize(2);
            }
            addRowAndAwaitIt();
        }
    }

    private boolean freezeBetweenTransactions(JavaProcess sync) throws Exception {
        sync.signal("STOP");
        boolean inTransaction =
                sql.finds("select 1 from pg_stat_activity where application_name = 'retcon sync' and state <> 'idle'");
        if (inTransaction) {
            sync.signal("CONT");
        }
        return !inTransaction;
    }

    private Outcome once(String url) {
        return outputs.job.command("sync", "--to", url, "--once");
    }

    private void addRowAndAwaitIt() {
        written.add(row("k" + written.size(), "free", 1, null));
        outputs.put(written.get(written.size() - 1));
        await().atMost(Duration.ofSeconds(40))
                .ignoreException(IllegalStateException.class)
                .untilAsserted(() -> sql.assertHolds("t_history", written));
    }
}
