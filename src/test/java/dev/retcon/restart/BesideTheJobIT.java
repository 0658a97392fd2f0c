package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.JobMain;
import dev.retcon.local.HeldState;
import dev.retcon.state.Documents;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that only read a job's state. */
class BesideTheJobIT {
    private static final String TABLE = """
            target_lag: 1s
            tables:
              t:
                key: [id]
                time_type: number
                inputs: [{topic: "@NAME.in", time: ts, erase_when: {op: erase}, fields: {mail: {from: mail, apply: [%s]}}}]
            """;

    @TempDir
    Path folder;

    @Test
    void aBusyJobIsListedWithoutItsOwnProgress() throws Exception {
        TestJob job = new TestJob(folder, TABLE.formatted("trim"));
        job.send(event("ada", 1, "mail", "Ada@Example.com"), event("busy", 0, "mail", "0"));
        String candidate = candidate(job, "lower");
        ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor();
        AtomicInteger time = new AtomicInteger();
        try (TestJob.Running running = job.start()) {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> job.rows("t.current").size() == 2);
            var sending = sender.scheduleWithFixedDelay(
                    () -> job.send(event("busy", time.incrementAndGet(), "mail", time.toString())),
                    0,
                    50,
                    TimeUnit.MILLISECONDS);

            try (HeldState held = HeldState.open(job.job(), notice -> {})) {
                String older = held.holdNewest().orElseThrow();
                assertThat(job.command("repair").succeeded().out()).isEmpty();
                Outcome fromOlder = job.command("repair", "--from", older).succeeded();
                assertThat(fromOlder.err()).contains("has gone on from this state");
                assertThat(printedByJobJar("explain", job.file().toString(), "--from", older, "--key", "ada"))
                        .contains("\"outcome\":\"opened a version\"", "Ada@Example.com");
            }
            assertThat(job.command("check").succeeded().out()).contains("Table t needs nothing.");
            assertThat(Outcome.of("check", candidate).succeeded().out())
                    .contains("Table t needs a restart.", "rebuild");
            JsonNode listing = Documents.mapper()
                    .build()
                    .readTree(Outcome.of("rebuild", candidate, "--format", "json")
                            .succeeded()
                            .out());
            assertThat(job.command("explain", "--key", "ada").succeeded().out()).contains("Ada@Example.com");

            assertThat(sending.isDone()).isFalse();
            assertThat(listing.get("differences")).hasSize(2);
            assertThat(listing.at("/outputs/0/changed").asInt()).isEqualTo(1);
            assertThat(listing.at("/outputs/0/columns"))
                    .hasToString(
                            "[{\"name\":\"mail\",\"rows\":1,\"examples\":[{\"key\":{\"id\":\"ada\",\"valid_from\":1},"
                                    + "\"old\":\"Ada@Example.com\",\"new\":\"ada@example.com\"}]}]");
            assertThat(job.stateFolder().resolve("held")).isDirectoryNotContaining(Files::isDirectory);
            running.stop().succeeded();
        } finally {
            sender.shutdownNow();
        }
        assertThat(job.rows("t.current").get(0)).contains("Ada@Example.com");
        assertThat(Outcome.of("rebuild", candidate, "--write").refused()).contains("belongs to the job file");
    }

    @Test
    void theStateIsExplainedAfterTheInputHasExpiredAndNoPendingEraseIsQuoted() throws Exception {
        Story story = new Story(folder);
        TestJob job = story.job;
        job.edit(TABLE.formatted("trim"));
        Path file = Files.write(
                folder.resolve("old.json"),
                IntStream.rangeClosed(1, 100)
                        .mapToObj(ts -> event("deep", ts, "mail", "m" + ts))
                        .toList());
        job.command("load", file.toString()).succeeded();
        job.send(
                event("ordered", 1, "mail", "Secret"),
                event("recorded", 1, "mail", "Secret"),
                event("kept", 1, "mail", "Plain"),
                "{\"id\":\"deep\",\"ts\":\"never\"}");
        job.runOnce();
        story.expire("in");
        job.send(event("deep", 0, "mail", "unread"), event("recorded", 2, "op", "erase"));
        job.command("erase", "--key", "ordered", "--until", "5", "--write").succeeded();

        List<String> deep = explain(job, "deep").lines().toList();
        assertThat(deep).hasSize(102);
        assertThat(deep.get(0)).contains("not read yet", "came late", "unread");
        assertThat(deep.get(50)).contains("old.json", "opened a version", "m50");
        assertThat(deep.get(101)).contains("rejected as bad_time");
        assertThat(explain(job, "ordered") + explain(job, "recorded"))
                .contains("erased")
                .doesNotContain("Secret");

        job.send(event("ordered", 3, "mail", "Secret"));
        job.edit(TABLE.formatted("trim").replace("  t:", "  next:"));
        assertThat(explain(job, "ordered"))
                .as("a table that has never run")
                .contains("erased")
                .doesNotContain("Secret");

        job.edit(TABLE.formatted("trim").replace("key: [id]", "key: [id]\n    open_end: 999"));
        assertThat(job.command("repair").out())
                .contains("\"valid_to\" differs in 4 rows", "{\"id\":\"kept\",\"valid_from\":1}: null -> 999")
                .doesNotContainPattern("(ordered|recorded).*->");

        job.edit(TABLE.formatted("trim"));
        job.command("prune", "--before", "90", "--write").succeeded();
        job.command("rebuild", "--write").succeeded();
        Outcome pruned = job.command("explain", "--key", "deep").succeeded();
        assertThat(pruned.out()).contains("compacted", "m90", "m100").doesNotContain("m50");
        assertThat(pruned.err()).contains("horizon at 90");
    }

    private static String explain(TestJob job, String key) {
        return job.command("explain", "--key", key, "--format", "jsonl")
                .succeeded()
                .out();
    }

    private static String printedByJobJar(String... arguments) throws Exception {
        PrintStream out = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, UTF_8));
        try {
            JobMain.main(arguments);
        } finally {
            System.setOut(out);
        }
        return printed.toString(UTF_8);
    }

    private String candidate(TestJob job, String cleaner) throws Exception {
        return Files.writeString(
                        folder.resolve("job.v2.yaml"),
                        Files.readString(job.file()).replace("trim", cleaner))
                .toString();
    }
}
