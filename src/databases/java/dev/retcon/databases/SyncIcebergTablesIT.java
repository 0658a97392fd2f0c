package dev.retcon.databases;

import static dev.retcon.databases.Outputs.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FreePort;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What {@code sync} does to Iceberg tables in a folder, and what it leaves alone. */
@Timeout(120)
class SyncIcebergTablesIT {
    private static final String ANA = row("ana", "free", 1, null);
    private static final String BO = row("bo", "gold", 1, null);

    private static PyIceberg reader;

    @TempDir
    Path folder;

    private Outputs outputs;
    private TestJob job;

    @BeforeAll
    static void start() throws IOException {
        reader = new PyIceberg(Map.of());
    }

    @AfterAll
    static void stop() {
        reader.close();
    }

    @BeforeEach
    void makeTopics() {
        outputs = new Outputs(folder);
        job = outputs.job;
    }

    @Test
    void typesAreRealAndAnErasedKeyLeavesEveryFileAtOnce() {
        job = new TestJob(folder, """
                tables:
                  t:
                    key: [mail, the day]
                    max_row_bytes: 5000
                    columns: {the day: date, a.b: long, sum: decimal, fee: 'decimal(38,2)', at: timestamp, cause: json}
                    inputs: [{topic: "@NAME.in", time: ts}]
                """);
        job.send("""
                {"mail":"ana😀\\u0000","the day":"0001-01-01","ts":"2025-01-01","sum":12345678901234567890.000000001,
                 "fee":-0.5,"at":"9999-12-31T23:59:59.999999Z","cause":{"a":["b"]}}""", "{\"mail\":\"zoe@secret.example\",\"the day\":\"2025-01-01\",\"ts\":\"2025-01-01\"}");
        job.runOnce();
        assertThat(once("--audit").succeeded().err()).contains("sum is text in Iceberg");
        assertThat(reader.rows(table("current"))).contains("""
                {"mail":"ana😀\\u0000","the day":"0001-01-01","a.b":null,"sum":"12345678901234567890.000000001","fee":"-0.50",\
                "at":"9999-12-31T23:59:59.999999Z","cause":"{\\"a\\":[\\"b\\"]}"}""");
        assertThat(reader.rows(table("audit"))).allMatch(row -> row.contains("\"_cause\":\"change " + job.topic("in")));
        assertThat(reader.ask("holders", table("history"), "secret").toString()).contains(".avro", ".parquet");

        job.send("{\"mail\":\"bo\",\"the day\":\"2025-01-01\",\"ts\":\"2025-01-01\",\"cause\":\"%s\"}"
                .formatted("x".repeat(5000)));
        job.command("erase", "--key", "zoe@secret.example", "--key", "2025-01-01", "--write")
                .succeeded();
        job.command("run", "--once");
        once().succeeded();
        for (String kind : List.of("history", "current", "audit")) {
            assertThat(reader.ask("holders", table(kind), "secret")).isEmpty();
            assertThat(reader.rows(table(kind))).hasSize(2).anyMatch(row -> row.contains("\"_too_large\":true"));
        }
    }

    @Test
    void itCommitsOnlyNewsAndNeverAnOverlap() {
        outputs.put(ANA, BO);
        once().succeeded();
        assertThat(once().succeeded().out().lines())
                .hasSize(2)
                .allMatch(line -> line.endsWith("0 rows written, 0 deleted."));
        outputs.put(row("ana", "plus", 5, null));
        assertThat(once().refused()).contains("overlap");
        assertThat(reader.ask("about", table("history")).get("snapshots").asInt())
                .isOne();
        assertThat(reader.ask("holders", table("history"), "plus")).isEmpty();
        assertThat(job.command("status").out()).contains("iceberg:" + folder.resolve("lake"), "behind");

        outputs.put(row("ana", "free", 1, 5), row("bo", "gold", 1, 7));
        once().succeeded();
        assertThat(reader.rows(table("history")))
                .containsExactlyInAnyOrder(
                        row("ana", "free", 1, 5), row("ana", "plus", 5, null), row("bo", "gold", 1, 7));
        assertThat(reader.rows(table("current"))).containsExactly("{\"id\":\"ana\",\"tier\":\"plus\"}");
        assertThat(reader.ask("holders", table("current"), "gold")).isNotEmpty();
        once("--keep-snapshots", "0s").succeeded();
        assertThat(reader.ask("holders", table("current"), "gold")).isEmpty();
    }

    @Test
    void aColumnIsRetypedOrDroppedOnlyOnceTheRowsAgree() {
        outputs.put(ANA);
        once().succeeded();
        job.edit(Outputs.settings("columns: {tier: long}"));
        assertThat(once().refused()).contains("do not fit", "rebuild").doesNotContain("free");
        job.edit(Outputs.settings("columns: {level: long}"));
        assertThat(once().refused()).contains("does not declare: tier");
        assertThat(reader.rows(table("history"))).containsExactly(ANA);

        outputs.put(ANA.replace("\"tier\":\"free\"", "\"level\":3"));
        once().succeeded();
        job.edit(Outputs.settings("columns: {level: 'decimal(3,1)'}"));
        once().succeeded();
        assertThat(reader.rows(table("current"))).containsExactly("{\"id\":\"ana\",\"level\":\"3.0\"}");
    }

    @Test
    void aTopicThatWasMadeAnewIsComparedWhole() throws Exception {
        outputs.put(ANA);
        once().succeeded();
        TestBroker.shared().admin().deleteTopics(List.of(outputs.topic())).all().get();
        TestBroker.shared().createTopic(outputs.topic(), 2, Map.of("cleanup.policy", "compact"));
        outputs.put(BO, BO);

        assertThat(once().succeeded().err()).contains("was made anew");
        assertThat(reader.rows(table("history"))).containsExactly(BO);
    }

    @Test
    void whatIsNotItsOwnIsLeftAlone() throws IOException {
        outputs.put(ANA);
        Path foreign = Files.createDirectories(Path.of(table("current"), "data"));
        assertThat(once().refused()).contains("t_current exists", "did not create it");
        Files.delete(foreign);

        try (TestJob.Running first = job.follow("sync", arguments())) {
            await().atMost(Duration.ofSeconds(30))
                    .ignoreException(IllegalStateException.class)
                    .until(() -> reader.rows(table("history")).size() == 1);
            assertThat(once().refused()).contains("Another `retcon sync` is writing to");
            first.stop().succeeded();
        }
        assertThat(new Outputs(folder).job.command("sync", arguments("--once")).refused())
                .contains("belongs to the job " + job.name());
        FileUtils.copyDirectory(
                folder.resolve("lake").toFile(), folder.resolve("copy").toFile());
        assertThat(job.command("sync", "--once", "--schema", "crm", "--to", "iceberg:" + folder.resolve("copy"))
                        .refused())
                .contains("moved or copied");
    }

    @Test
    void aWrongPlaceIsNamedAndASecretIsNot() throws IOException {
        outputs.put(ANA);
        Outcome login = job.command("sync", "--once", "--to", "iceberg:https://ana:hunter2@127.0.0.1/");
        assertThat(login.exitCode()).isEqualTo(2);
        assertThat(login.err()).contains("--catalog").doesNotContain("hunter2");
        assertThat(job.command("sync", "--once", "--to", "iceberg:" + job.file())
                        .refused())
                .contains("Cannot use the files of");
        Path catalog = Files.writeString(folder.resolve("catalog"), "token=hunter2");
        assertThat(job.command(
                                "sync",
                                "--once",
                                "--to",
                                "iceberg:http://127.0.0.1:" + FreePort.next(),
                                "--catalog",
                                catalog.toString())
                        .refused())
                .contains("Cannot use the catalog at")
                .doesNotContain("hunter2");
    }

    private String table(String kind) {
        return folder.resolve("lake/crm/t_" + kind).toString();
    }

    private Outcome once(String... more) {
        return job.command("sync", arguments(ArrayUtils.add(more, "--once")));
    }

    private String[] arguments(String... more) {
        return ArrayUtils.addAll(more, "--to", "iceberg:" + folder.resolve("lake"), "--schema", "crm");
    }
}
