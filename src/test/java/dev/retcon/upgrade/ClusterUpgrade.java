package dev.retcon.upgrade;

import static dev.retcon.upgrade.Installation.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FlinkCluster;
import dev.retcon.cluster.FlinkJob;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A savepoint that the old release's job jar took on a cluster. {@code .ci/upgrade} runs this. */
class ClusterUpgrade {

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private Installation shop;
    private Life life;
    private FlinkCluster cluster;

    @Test
    void goesOnFromASavepoint(@TempDir Path database) throws Exception {
        shop = new Installation(
                folder, "kafka: {bootstrap.servers: '" + TestBroker.shared().address() + "'}\n");
        life = new Life(shop);
        TestBroker.shared().createTopic("account.log", 3, Map.of());
        TestBroker.shared().createTopic("account.history", 1, Map.of());
        TestBroker.shared().createTopic("account.patches", 1, Map.of());
        Map<String, String> options = Map.of(
                "parallelism.default", "2",
                "execution.checkpointing.dir",
                        folder.resolve("checkpoints").toUri().toString(),
                "execution.checkpointing.savepoint-dir", folder.toUri().toString());
        try (FlinkCluster started = new FlinkCluster(folder.resolve("flink"), options, Map.of());
                DatabaseCopy copy = new DatabaseCopy(shop, database)) {
            cluster = started;
            String old = runTheOldRelease();
            copy.startWithTheOldRelease();
            life.leaveAnErase();
            tool("repair", old);
            letTheErasesAndTheImportExpire(old);

            life.loadLaterFiles();
            life.awaitDueTime();
            FlinkJob job = goOnFrom(old);
            String upgraded = job.stopWithSavepoint(folder);
            life.assertStatus();
            assertThatTheOldReleaseRefuses(upgraded);
            tool("repair", upgraded);
            copy.assertThatItGoesOn();
            copy.assertThatTheOldReleaseLeavesItAlone();
            Outcome.of("check", shop.candidate(), "--from", upgraded).succeeded();

            life.changeEverything();
            job = goOnFrom(upgraded);
            await().atMost(PATIENCE).pollInSameThread().untilAsserted(life::assertThatErasedKeysStayOut);
            life.prune();
            shop.awaitPrunedAccounts();
            tool("repair", job.stopWithSavepoint(folder));
            assertThatTheOldReleaseRefusesTheOrders(old);
        }
    }

    private String runTheOldRelease() throws IOException {
        life.loadFirstFiles();
        shop.loadOld("account.log", "log-1", Shop.log(1), 0);
        FlinkJob job = cluster.jobOf(flink(Release.JOB_JAR, shop.jobFile()));
        if (!Release.isFirst()) {
            shop.awaitTable("account");
            life.announcePlans();
            await().atMost(PATIENCE)
                    .until(() -> shop.command("status").out().contains("account: 2 changes, the first"));
        }
        shop.awaitTable("account");
        String savepoint = job.stopWithSavepoint(folder);
        life.assertThatPlansWait();
        return savepoint;
    }

    /** Only the old savepoint knows them then. A rebuild keeps them, and a new table has to wait for the first run. */
    private void letTheErasesAndTheImportExpire(String old) throws Exception {
        TestBroker.shared()
                .admin()
                .deleteRecords(Map.of(
                        new TopicPartition("account.history", 0), RecordsToDelete.beforeOffset(3L * Shop.KEYS),
                        new TopicPartition("account.patches", 0), RecordsToDelete.beforeOffset(Shop.KEYS)))
                .all()
                .get();
        assertThat(Outcome.of("check", shop.candidate(), "--from", old).refused())
                .contains("could bring back what was erased", "Run the job once as it was");
        if (Release.isFirst()) {
            assertThat(tool("rebuild", old))
                    .containsPattern("(missing|stale|extra) shop.corrected")
                    .doesNotContainPattern("(missing|stale|extra) shop.account");
        }
    }

    private void assertThatTheOldReleaseRefuses(String savepoint) throws IOException {
        Path files = Path.of(URI.create(savepoint));
        Map<Path, Integer> before = Installation.contents(files);
        int commits = TestBroker.shared().records("shop.commits").size();

        // The tasks of 0.2.0 refuse it, and would do so again at each restart.
        JavaProcess job =
                flink("-Drestart-strategy.type=none", "--fromSavepoint", savepoint, Release.JOB_JAR, shop.jobFile());
        JavaProcess repair = flink(Release.JOB_JAR, "repair", shop.jobFile(), "--from", savepoint, "--write");
        Installation.assertRefusals(
                List.of(repair), "The state is in format 3", "Run the release that wrote the state");
        // Release 0.1.0 reads no orders, so Flink finds no operator for their state.
        Installation.assertRefusals(
                List.of(job), Release.isFirst() ? "Cannot map checkpoint/savepoint state" : "format 3");

        assertThat(Installation.contents(files)).isEqualTo(before);
        assertThat(TestBroker.shared().records("shop.commits")).hasSize(commits);
    }

    /** No newer state stops it here. */
    private void assertThatTheOldReleaseRefusesTheOrders(String old) throws IOException {
        if (!Release.isFirst()) {
            // That release would find fault with today's job file first.
            shop.edit(job -> Shop.job() + Shop.EXTRACTS_AND_PLANS);
            Installation.assertRefusals(
                    List.of(
                            flink("--fromSavepoint", old, Release.JOB_JAR, shop.jobFile()),
                            shop.startOld("explain", "--table=account", "--key=1")),
                    "Run Retcon 0.3.0 or later");
            assertThat(shop.startOld("rebuild", "--write").awaitExit(PATIENCE))
                    .as("without state it fails even sooner, on the settings in the commits topic")
                    .isOne();
        }
    }

    /** Returns the job once it has caught up. */
    private FlinkJob goOnFrom(String savepoint) {
        FlinkJob job = cluster.jobOf(
                flink("--fromSavepoint", savepoint, "--parallelism", "3", FlinkCluster.JOB_JAR, shop.jobFile()));
        shop.awaitTable("account");
        return job;
    }

    /** A repair that finds differences fails. */
    private String tool(String command, String savepoint) {
        return flink(FlinkCluster.JOB_JAR, command, shop.jobFile(), "--from", savepoint)
                .awaitSuccess(PATIENCE);
    }

    private JavaProcess flink(String... arguments) {
        return cluster.run(List.of(arguments));
    }
}
