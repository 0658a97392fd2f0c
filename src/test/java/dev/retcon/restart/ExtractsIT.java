package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.reference.Json;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Extracts from {@code load} to the outputs, on three partitions and two subtasks. */
class ExtractsIT {
    private static final int COLUMNS = 30;

    @TempDir
    Path folder;

    @Test
    void keysEndOnlyWithAWholeExtractAndComeBackWithItsUndo() throws Exception {
        TestJob job = new TestJob(folder, """
                target_lag: 1s
                flink: {parallelism.default: 2}
                tables:
                  t: {key: [id], time_type: number, inputs: [{topic: "@NAME.in", rows: extract}]}
                """);
        TestBroker.shared().createTopic(job.topic("in"), 3, Map.of());
        try (var run = job.start()) {
            load(job, "first.csv", 0, 3_000, "--taken=10").succeeded();
            settle(job, 3_000);
            int written = job.records("t.changes").size();

            load(job, "same-a.csv", 0, 2_000, "--taken=20", "--more").succeeded();
            assertThat(job.command("status").out()).contains(job.topic("in") + ": taken 20");
            settle(job, 3_000);
            load(job, "same-b.csv", 2_000, 3_000, "--taken=20").succeeded();
            assertThat(load(job, "broken.csv", 0, 1_000, "--taken=40").refused())
                    .contains("1000 against the 3000 of 20", "--force");
            settle(job, 3_000);
            assertThat(job.command("status").out()).contains("taken 40").doesNotContain("taken 20");
            assertThat(job.records("t.changes")).hasSize(written);

            load(job, "last-a.csv", 1_000, 2_000, "--taken=30", "--more").succeeded();
            load(job, "last-b.csv", 2_000, 3_000, "--taken=30").succeeded();
            await().atMost(Duration.ofMinutes(1)).until(() -> ends(job).equals(Map.of("30", 1_000L, "null", 3_000L)));

            assertThat(job.command("undo", "--file", "last-a.csv", "--write")
                            .succeeded()
                            .out())
                    .contains("whole extract of 30", "last-a.csv, last-b.csv");
            job.command("undo", "--file", "broken.csv", "--write").succeeded();
            settle(job, 3_000);
            assertThat(ends(job)).isEqualTo(Map.of("null", 3_000L));
            assertThat(job.command("status").out()).doesNotContain("taken");
        }

        load(job, "late.csv", 2_990, 3_010, "--taken=15", "--force").succeeded();
        job.runOnce();

        assertThat(ends(job)).isEqualTo(Map.of("15", 2_990L, "20", 10L, "null", 3_000L));
        job.command("repair").succeeded();
    }

    @Test
    void aCompactedTopicIsRefused() throws IOException {
        TestJob job = new TestJob(
                folder, "tables: {t: {key: [id], time_type: number, inputs: [{topic: '@NAME.in', rows: extract}]}}");
        TestBroker.shared().createTopic(job.topic("in"), 1, Map.of("cleanup.policy", "compact"));

        assertThat(load(job, "night.csv", 0, 1, "--taken=1").refused()).contains("cleanup.policy=delete");
    }

    private Outcome load(TestJob job, String name, int from, int to, String... options) throws IOException {
        String header = IntStream.range(0, COLUMNS)
                .mapToObj(column -> ",c" + column)
                .collect(Collectors.joining("", "id", "\n"));
        String rows = IntStream.range(from, to)
                .mapToObj(id -> id + ("," + id).repeat(COLUMNS) + "\n")
                .collect(Collectors.joining());
        List<String> arguments = new ArrayList<>(List.of(options));
        arguments.add(Files.writeString(folder.resolve(name), header + rows).toString());
        return job.command("load", arguments.toArray(String[]::new));
    }

    /** How many versions end at each time. */
    private static Map<String, Long> ends(TestJob job) {
        return job.rows("t.history").stream()
                .collect(Collectors.groupingBy(
                        row -> Json.parse(row).path("valid_to").asText(), Collectors.counting()));
    }

    private static void settle(TestJob job, int current) {
        await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(500))
                .untilAsserted(() -> assertThat(job.command("status").out())
                        .contains("caught up")
                        .doesNotContain("pending"));
        assertThat(job.rows("t.current")).hasSize(current);
    }
}
