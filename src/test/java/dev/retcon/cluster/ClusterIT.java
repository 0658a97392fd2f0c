package dev.retcon.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.reference.Event;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Settings;
import dev.retcon.reference.Watch;
import dev.retcon.testkit.TestBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The job jar, submitted by Flink's own client to a cluster of separate processes, as docker-compose.yml would. The
 * tests are the chapters of one job's life, since a cluster takes long to start.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final String broker = TestBroker.shared().address();
    private final Random random = new Random(1);
    private Compose compose;
    private FlinkCluster cluster;
    private Feed feed;
    private Watch watch;
    private FlinkJob job;

    @BeforeAll
    void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws IOException {
        compose = Compose.read(folder);
        Map<String, String> options = new HashMap<>(compose.flinkOptions());
        options.put("execution.checkpointing.interval", "700ms");
        options.put("execution.checkpointing.min-pause", "100ms");
        cluster = new FlinkCluster(folder.resolve("flink"), options, Map.of("KAFKA_BOOTSTRAP_SERVERS", broker));
        JsonNode jobFile =
                Settings.of(Files.readString(Path.of(compose.jobFile()))).table();
        Settings settings = new Settings(jobFile.at("/tables/customer"));
        feed = new Feed(broker, settings);
        watch = new Watch(broker, jobFile.path("name").asText(), "customer", settings, () -> job.checkNotFailed());
    }

    @AfterAll
    void stop() {
        cluster.close();
        feed.close();
        watch.close();
    }

    @Test
    @Order(1)
    void theJobJarBringsAllThatItNeedsAndGivesTheRightTables() {
        assertThat(FlinkDistribution.libraries())
                .map(entry -> Path.of(entry).getFileName().toString())
                .noneMatch(jar -> jar.matches("(retcon|jackson|.*kafka|.*state-processor).*"));
        send(1_000);
        feed.sendBad(new Event("crm.customer", 0, "{\"cid\":\"c1\",\"ts\":\"soon\"}"));

        job = cluster.jobOf(cluster.run(compose.jarAndArguments()));

        watch.awaitTables(feed, PATIENCE);
        assertThat(job.failures()).isEmpty();
    }

    @Test
    @Order(2)
    void theClusterWinsOverRetconsDefaultsAndTheJobFilesLagOverTheCluster() {
        JsonNode checkpoints = job.checkpointSettings();

        assertThat(job.parallelisms()).containsOnly(2);
        assertThat(checkpoints.path("interval").asLong()).isEqualTo(4_000);
        assertThat(checkpoints.path("min_pause").asLong()).isZero();
        assertThat(checkpoints.path("state_backend").asText()).contains("RocksDB");
    }

    @Test
    @Order(3)
    void theMetricsCountEveryRecord() {
        await().atMost(PATIENCE).untilAsserted(() -> {
            long late = job.metric("retcon.table.customer.changesLate");
            long inOrder = job.metric("retcon.table.customer.changesInOrder");
            long repeated = job.metric("retcon.table.customer.changesRepeated");
            assertThat(late).isPositive();
            assertThat(late + inOrder + repeated).isEqualTo(1_000);
            assertThat(job.metric("retcon.table.customer.reason.bad_time.rejections"))
                    .isOne();
        });
    }

    @Test
    @Order(4)
    void aLostTransactionIsRefusedOnFailover() {
        try (TransactionThief thief = new TransactionThief(cluster, "crm")) {
            await("a refusal").atMost(PATIENCE).pollInSameThread().until(() -> {
                thief.strikeAfter(() -> send(100));
                return job.hasFailed();
            });
        }

        assertThat(job.failures().get(0)).contains("a transaction was lost", "repair");
        assertThat(job.failures()).as("the failed commit, then the refusal").hasSizeGreaterThan(1);
    }

    @Test
    @Order(5)
    void aStartWithoutStateIsRefused() {
        JavaProcess client = cluster.run(compose.jarAndArguments());

        assertThat(client.awaitExit(PATIENCE)).isNotZero();
        assertThat(client.output()).contains("there is no state", "savepoint");
    }

    @Test
    @Order(6)
    void repairWritesWhatWasLostAndTheJobGoesOn() {
        String state =
                FlinkJob.newestCheckpoint(compose.checkpoints()).orElseThrow().toString();

        cluster.run(List.of(compose.jar(), "repair", compose.jobFile(), "--from", state, "--write"))
                .awaitSuccess(PATIENCE);
        List<String> resume =
                new ArrayList<>(List.of("--fromSavepoint", state, "--claimMode", "CLAIM", "--parallelism", "3"));
        resume.addAll(compose.jarAndArguments());
        job = cluster.jobOf(cluster.run(resume));
        send(100);

        watch.awaitTables(feed, PATIENCE);
        assertThat(job.parallelisms()).containsOnly(3);
    }

    @Test
    @Order(7)
    void rebuildMakesASavepointThatTheJobGoesOnFrom(@TempDir Path savepoints) {
        String state = job.stopWithSavepoint(savepoints);
        send(100);
        String output = cluster.run(List.of(
                        compose.jar(),
                        "rebuild",
                        compose.jobFile(),
                        "--from",
                        state,
                        "--to",
                        savepoints.toUri().toString(),
                        "--write"))
                .awaitSuccess(PATIENCE);
        assertThat(output).contains("All are corrected");
        List<String> resume = new ArrayList<>(
                List.of("--fromSavepoint", output.replaceFirst("(?s).*--fromSavepoint (\\S+).*", "$1")));
        resume.addAll(compose.jarAndArguments());
        job = cluster.jobOf(cluster.run(resume));
        send(100);
        watch.awaitTables(feed, PATIENCE);
    }

    /** So many keys that later changes do not write the lost rows again by chance. */
    private void send(int count) {
        for (int i = 0; i < count; i++) {
            String field =
                    switch (random.nextInt(8)) {
                        case 0 -> "\"op\":\"delete\"";
                        case 1 -> "\"email\":null";
                        case 2, 3 -> "\"fname\":\"First " + random.nextInt(3) + "\"";
                        case 4, 5 -> "\"lname\":\"Last " + random.nextInt(3) + "\"";
                        default -> "\"email\":\"" + random.nextInt(1_000) + "@example.com\"";
                    };
            long time = 1_742_992_305_822L + 1_000L * random.nextInt(50);
            String json = "{\"cid\":\"c%d\",\"ts\":%d,%s}".formatted(random.nextInt(300), time, field);
            feed.send(new Event("crm.customer", random.nextInt(2), json));
        }
    }
}
