package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.cli.status.Status;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.SyncReport;
import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.local.Outlook;
import dev.retcon.reference.Json;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class StatusIT {
    private static final String CHANGE = "{\"id\":\"c1\",\"ts\":\"2025-01-01\",\"tier\":\"free\"}";

    @Test
    void servesAsAHealthCheckOfAJobHereAndOfOneElsewhere(@TempDir Path folder) {
        TestJob job = new TestJob(folder, "target_lag: 1s\n" + TestJob.CUSTOMERS);
        TestBroker.shared().createTopic(job.topic("in"), 2, Map.of());
        try (KafkaProducer<byte[], byte[]> producer =
                Clients.producer(TestBroker.shared().settings())) {
            long now = System.currentTimeMillis();
            producer.send(new ProducerRecord<>(job.topic("in"), 0, now, null, CHANGE.getBytes(UTF_8)));
            producer.send(new ProducerRecord<>(job.topic("in"), 1, now - 3_600_000, null, "{".getBytes(UTF_8)));
        }

        JsonNode waiting = json(job);
        assertThat(Json.parse(Status.UNUSED.json()).fieldNames())
                .toIterable()
                .containsExactlyElementsOf(waiting::fieldNames);
        assertThat(waiting.path("running").asText()).isEqualTo("false");
        assertThat(waiting.path("last_commit").isNull()).isTrue();
        assertThat(waiting.path("lag_seconds").asLong()).isBetween(3_600L, 3_700L);
        assertThat(waiting.at("/inputs/0/records_behind").asLong()).isEqualTo(2);
        assertThat(job.command("status", "--max-lag", "59m").refused()).contains("1 hour", "not running");
        job.command("status", "--max-lag", "2h").succeeded();
        assertThat(job.command("status", "--max-lag", "5").exitCode()).isEqualTo(2);

        Instant started = Instant.now().minusSeconds(1);
        try (TestJob.Running run = job.start()) {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> job.command("status", "--max-lag", "0s").exitCode() == 0);
            assertThat(job.command("status").out()).contains("Job: running", "Lag: 0 seconds");

            job.edit("state_dir: another machine\n" + TestJob.CUSTOMERS);
            await().until(() -> Outlook.isRunning(job.job(), Commits.readStable(job.job())));
            job.edit(TestJob.CUSTOMERS);
            run.stop().succeeded();
        }

        JsonNode stopped = json(job);
        assertThat(stopped.path("running").asText()).isEqualTo("false");
        assertThat(Instant.parse(stopped.path("last_commit").asText())).isAfter(started);
        assertThat(stopped.at("/rejections/0").toString()).isEqualTo("{\"reason\":\"malformed\",\"records\":1}");
        job.command("status", "--max-lag", "1s").succeeded();
    }

    @Test
    void failsWhileASyncIsBehindUntilItCatchesUpOrIsForgotten(@TempDir Path folder) {
        TestJob job = new TestJob(folder, TestJob.CUSTOMERS);
        String history = job.job().tables().get(0).outputs().get(0).topic();
        job.send(CHANGE);
        job.runOnce();
        try (TopicTap tap = new TopicTap(job.job().kafka())) {
            SyncReport alive = new SyncReport(job.job(), "db:5432/a/public", Assertions::fail);
            Cursor end = tap.end(history).orElseThrow();
            alive.reached(tap, history, end);
            new SyncReport(job.job(), "db:5432/b/public", Assertions::fail).reached(tap, history, end);
            assertThat(job.command("status", "--max-lag", "0s").succeeded().out())
                    .contains("db:5432/b/public: caught up");

            try (KafkaProducer<byte[], byte[]> producer =
                    Clients.producer(TestBroker.shared().settings())) {
                producer.send(new ProducerRecord<>(
                        history, 0, System.currentTimeMillis() - 3_600_000, new byte[1], new byte[1]));
            }
            assertThat(job.command("status", "--max-lag", "59m").refused())
                    .contains("sync to db:5432/a/public is 1 hour");
            alive.reached(tap, history, tap.end(history).orElseThrow());
        }

        JsonNode syncs = json(job).path("syncs");
        assertThat(syncs.findValuesAsText("caught_up")).containsExactly("true", "false");
        assertThat(syncs.at("/1/lag_seconds").asLong()).isBetween(3_600L, 3_700L);
        assertThat(job.command("status", "--max-lag", "59m").refused()).contains("--forget-sync db:5432/b/public");
        assertThat(job.command("status", "--forget-sync", "b").refused())
                .contains("It has: db:5432/a/public, db:5432/b/public.");
        assertThat(job.command("status", "--max-lag", "59m", "--forget-sync", "db:5432/b/public")
                        .succeeded()
                        .out())
                .contains("db:5432/a/public: caught up")
                .doesNotContain("db:5432/b/public");
    }

    private static JsonNode json(TestJob job) {
        return Json.parse(job.command("status", "--format", "json").succeeded().out());
    }
}
