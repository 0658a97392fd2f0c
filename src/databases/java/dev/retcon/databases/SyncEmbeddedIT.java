package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class SyncEmbeddedIT {
    @TempDir
    Path folder;

    private TestJob job;

    /** The backup has the same topics, and the second run takes them to the same offsets as the first. */
    @Test
    void itFollowsRunsThatComeAndGoAndABrokerThatIsRestored(@TempDir Path database) throws Exception {
        job = new TestJob(folder, "");
        Files.writeString(
                job.file(),
                "name: crm\n" + Outputs.settings("columns: {tier: string}").replace("@NAME", "crm"));
        Path backup = folder.resolve("backup");
        try (PostgresServer server = new PostgresServer(database);
                Session sql = new Session(server)) {
            loadAndRun("ana", "free");
            FileUtils.copyDirectory(job.stateFolder().toFile(), backup.toFile());
            try (JavaProcess sync = SyncProcess.start(job, "512m", Map.of(), "--to", server.url())) {
                awaitCurrent(sql, "ana free");
                loadAndRun("bo", "free");
                awaitCurrent(sql, "ana free", "bo free");
                sync.signal("TERM");
                assertThat(sync.awaitSuccess(Duration.ofSeconds(30))).doesNotContain("is compared");
            }

            job.command("status", "--max-lag", "0s").succeeded();
            loadAndRun("cy", "free");
            assertThat(job.command("status", "--max-lag", "0s").refused()).contains("The sync to 127.0.0.1:");

            FileUtils.deleteDirectory(job.stateFolder().toFile());
            Files.move(backup, job.stateFolder());
            loadAndRun("bo", "gold");
            assertThat(job.command("sync", "--to", server.url(), "--once")
                            .succeeded()
                            .err())
                    .contains("cut back");
            awaitCurrent(sql, "ana free", "bo gold");

            assertThat(rowsWith(sql, "gold")).isNotEmpty();
            job.command("erase", "--key", "bo", "--write").succeeded();
            job.runOnce();
            job.command("sync", "--to", server.url(), "--once").succeeded();
            assertThat(rowsWith(sql, "gold")).isEmpty();
        }
    }

    /** Searches every table of the database. */
    private static List<String> rowsWith(Session sql, String text) {
        return sql.column("select tablename from pg_tables where schemaname = 'public'").stream()
                .flatMap(table -> sql.column("select t::text from \"" + table + "\" t").stream())
                .filter(row -> row.contains(text))
                .toList();
    }

    private void loadAndRun(String id, String tier) throws IOException {
        Path file = Files.writeString(folder.resolve(id + ".csv"), "id,ts,tier\n" + id + ",1," + tier + "\n");
        job.command("load", file.toString()).succeeded();
        job.runOnce();
    }

    private static void awaitCurrent(Session sql, String... rows) {
        await().atMost(Duration.ofSeconds(40))
                .dontCatchUncaughtExceptions()
                .ignoreException(IllegalStateException.class)
                .untilAsserted(() -> assertThat(sql.column("select id || ' ' || tier from t_current"))
                        .containsExactlyInAnyOrder(rows));
    }
}
