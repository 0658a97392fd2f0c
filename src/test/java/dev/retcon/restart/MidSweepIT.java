package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job that is stopped while an edit has reached only some of its keys. */
class MidSweepIT {
    private static final int KEYS = 3_000;
    private static final String LOG = "{topic: \"@NAME.t.changes\", rows: history, style: retract}";
    private static final String TABLE = """
            flink: {parallelism.default: %d}
            target_lag: 5s
            tables:
              t:
                key: [id]
                time_type: number
                open_end: %d
                inputs: [{topic: "@NAME.in", time: ts}]
                outputs: [{topic: "@NAME.t.history", rows: history, style: upsert}, %s]
            """;

    @TempDir
    Path folder;

    /** Makes the sweep of these few keys last for many seconds. */
    public static final class Brake implements ProducerInterceptor<byte[], byte[]> {
        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            Utils.sleep(5);
            return record;
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @Test
    void aRepairFindsNothingThenAndAFurtherEditOrARepairFinishesItOnce() {
        Story story = new Story(folder);
        TestJob job = story.job;
        job.edit(TABLE.formatted(1, 100, ""));
        job.send(IntStream.range(0, KEYS)
                .mapToObj(i -> event("k" + i, 1, "plan", "free"))
                .toArray(String[]::new));
        job.runOnce();

        stopInMidSweep(job, TABLE.formatted(2, 200, LOG));
        assertThat(job.command("status").succeeded().out()).contains("t: being applied, after ");
        assertThat(job.command("repair").succeeded().out()).isEmpty();

        stopInMidSweep(job, TABLE.formatted(1, 300, LOG));
        job.command("repair", "--write").succeeded();
        assertThat(job.command("status").succeeded().out()).doesNotContain("being applied");
        assertTable(story, 300);

        job.edit(TABLE.formatted(2, 400, LOG));
        assertThat(job.runOnce().out())
                .as("an upsert, a DELETE and an INSERT for each key")
                .contains(" 9,000 written");
        assertTable(story, 400);
        assertThat(new String(
                        job.records("t.changes").stream()
                                .filter(record -> new String(record.value(), UTF_8).contains("\"valid_to\":400"))
                                .findFirst()
                                .orElseThrow()
                                .headers()
                                .lastHeader("retcon.cause")
                                .value(),
                        UTF_8))
                .isEqualTo("edit");
    }

    private static void stopInMidSweep(TestJob job, String settings) {
        job.edit("  producer: {interceptor.classes: " + Brake.class.getName() + "}\n" + settings);
        long started = System.currentTimeMillis();
        try (TestJob.Running unused = job.start()) {
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> progress(job)
                            .filter(sofar -> sofar.run() >= started)
                            .isPresent());
        }
        job.edit(settings);
        OrderProgress atStop = progress(job).orElseThrow();
        assertThat(atStop.editing()).containsExactly("t");
        assertThat(atStop.swept()).isBetween(1L, KEYS - 1L);
    }

    private static Optional<OrderProgress> progress(TestJob job) {
        return new JobProgress(Commits.readStable(job.job())).orderProgress();
    }

    private static void assertTable(Story story, int openEnd) {
        assertThat(story.job.rows("t.history")).hasSize(KEYS).allMatch(row -> row.contains("\"valid_to\":" + openEnd));
        assertThat(story.replay("t.changes").stream().sorted().toList())
                .isEqualTo(story.job.rows("t.history").stream().sorted().toList());
    }
}
