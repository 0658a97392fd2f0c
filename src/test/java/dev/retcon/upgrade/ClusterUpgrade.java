package dev.retcon.upgrade;

import static dev.retcon.upgrade.Installation.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cluster.FlinkCluster;
import dev.retcon.cluster.FlinkJob;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.TestBroker;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A savepoint that the old release's job jar took on a cluster. {@code .ci/upgrade} runs this. */
class ClusterUpgrade {
    private static final String OLD_JAR =
            Installation.OLD.resolve(FlinkCluster.JOB_JAR).toString();

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private Installation shop;
    private FlinkCluster cluster;

    @Test
    void goesOnFromASavepoint() throws Exception {
        shop = new Installation(
                folder, "kafka: {bootstrap.servers: '" + TestBroker.shared().address() + "'}\n");
        TestBroker.shared().createTopic("account.log", 3, Map.of());
        TestBroker.shared().createTopic("account.history", 1, Map.of());
        shop.loadFirstFiles();
        shop.loadOld("account.log", Map.of("log-1", Shop.log(1)));
        Map<String, String> options = Map.of(
                "parallelism.default", "2",
                "execution.checkpointing.dir",
                        folder.resolve("checkpoints").toUri().toString(),
                "execution.checkpointing.savepoint-dir", folder.toUri().toString());
        try (FlinkCluster started = new FlinkCluster(folder.resolve("flink"), options, Map.of())) {
            cluster = started;
            String old = catchUpAndStop(OLD_JAR, shop.jobFile());
            tool("repair", old);

            shop.loadLaterFiles();
            String upgraded = goOnFrom(old);
            assertThatTheOldReleaseRefuses(upgraded);
            tool("repair", upgraded);

            shop.undoAndLoadExtracts();
            goOnFrom(upgraded);

            // From format 1 itself, which alone has the imported history once that has expired.
            TestBroker.shared()
                    .admin()
                    .deleteRecords(Map.of(
                            new TopicPartition("account.history", 0), RecordsToDelete.beforeOffset(3L * Shop.KEYS)))
                    .all()
                    .get();
            assertThat(shop.shown("corrected", "--current")).hasSize(4);
            String rebuilt = tool("rebuild", old, "--write");
            assertThat(rebuilt).contains("shop.corrected.history").doesNotContain("shop.account.");
            shop.load("account.patches", "after-the-rebuild", Shop.patches("last", 3));
            String last = goOnFrom(rebuilt.replaceFirst("(?s).*--fromSavepoint (\\S+).*", "$1"));
            shop.awaitTable("corrected");
            tool("repair", last);
        }
    }

    private void assertThatTheOldReleaseRefuses(String savepoint) throws IOException {
        Path files = Path.of(URI.create(savepoint));
        Map<Path, Integer> before = Installation.contents(files);
        int commits = TestBroker.shared().records("shop.commits").size();

        JavaProcess job = flink("--fromSavepoint", savepoint, OLD_JAR, shop.jobFile());
        JavaProcess repair = flink(OLD_JAR, "repair", shop.jobFile(), "--from", savepoint, "--write");
        JavaProcess local = shop.startOld("run", "--once", "--from", files.toString());
        for (JavaProcess old : List.of(job, repair, local)) {
            assertThat(old.awaitExit(PATIENCE)).as(old.output()).isOne();
        }
        assertThat(job.output())
                .as("Flink's refusal, since the old job reads no orders")
                .contains("Cannot map checkpoint/savepoint state");
        assertThat(repair.output()).contains("The state is in format 3", "Run the release that wrote the state");
        assertThat(local.output())
                .as("the connector's refusal, since the sink is restored ahead of the ledger")
                .contains("switch the transaction naming strategy back");

        assertThat(Installation.contents(files)).isEqualTo(before);
        assertThat(TestBroker.shared().records("shop.commits")).hasSize(commits);
    }

    private String goOnFrom(String savepoint) {
        return catchUpAndStop("--fromSavepoint", savepoint, "--parallelism", "3", FlinkCluster.JOB_JAR, shop.jobFile());
    }

    private String catchUpAndStop(String... arguments) {
        FlinkJob job = cluster.jobOf(flink(arguments));
        shop.awaitTable("account");
        return job.stopWithSavepoint(folder);
    }

    /** Without {@code --write}, a repair that finds differences fails. */
    private String tool(String command, String savepoint, String... options) {
        List<String> line =
                new ArrayList<>(List.of(FlinkCluster.JOB_JAR, command, shop.jobFile(), "--from", savepoint));
        line.addAll(List.of(options));
        return cluster.run(line).awaitSuccess(PATIENCE);
    }

    private JavaProcess flink(String... arguments) {
        return cluster.run(List.of(arguments));
    }
}
