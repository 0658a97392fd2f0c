package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.config.file.JobFile;
import dev.retcon.kafka.client.Transactions;
import dev.retcon.local.broker.EmbeddedBroker;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only looks like lost state or lost input does not stop the job. */
class NoFalseAlarmIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path folder;

    @Test
    void aFirstStartThatIsKilledBeforeItsFirstCheckpoint() throws Exception {
        Story story = new Story(folder, "flink: {execution.checkpointing.interval: 1h}\n", Story.TABLE);
        story.send(event("a", 10, "plan", "free"), event("a", 30, "plan", "pro"));
        try (JavaProcess run = JavaProcess.of("dev.retcon.cli.Main", folder.resolve("run.txt"))
                        .start(List.of("run", story.job.file().toString()));
                Controls controls = new Controls(run::output)) {
            // A savepoint that is thrown away leaves rows and marks in an open transaction.
            await().atMost(PATIENCE).until(() -> {
                controls.savepoint(folder);
                return story.reachedBroker("t.history") > 0;
            });
        }

        story.job.runOnce();

        story.assertTables();
        story.assertPromises();
    }

    @Test
    void aTargetLagBeyondTheTransactionTimeout() {
        // The indented line joins the job file's kafka settings.
        Story story = new Story(folder, "  transaction.timeout.ms: 12000\ntarget_lag: 1h\n", Story.TABLE);
        story.job.send("a rejection, which opens a transaction at once");

        try (TestJob.Running run = story.job.start()) {
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> story.job.records("rejected").size() == 1);
            assertThat(run.stop().succeeded().err()).doesNotContain("fail");
        }
    }

    @Test
    void topicsThatRetentionAndCompactionHaveWorkedOn() throws Exception {
        Story story = new Story(folder);
        TestBroker broker = TestBroker.shared();
        Map<String, String> eager =
                Map.of("cleanup.policy", "compact", "segment.ms", "1", "min.cleanable.dirty.ratio", "0");
        for (String topic : List.of("t.history", "t.current", "commits")) {
            broker.createTopic(story.job.topic(topic), 1, eager);
        }
        broker.createTopic(story.job.topic("in"), 1, Map.of());
        try (KafkaProducer<byte[], byte[]> source = broker.transactionalProducer()) {
            for (int time : List.of(10, 30, 20)) {
                source.beginTransaction();
                String event = event("a", time, "plan", "p" + time);
                source.send(new ProducerRecord<>(story.job.topic("in"), event.getBytes(UTF_8)))
                        .get();
                source.commitTransaction();
                story.expect(event);
                story.job.runOnce();
            }
        }
        await().atMost(PATIENCE).until(() -> story.job.records("t.history").size() < 5);
        // The input goes whole, with the marker that follows its last record.
        story.expire("in");
        story.expire("t.changes");

        story.send(event("a", 15, "city", "Lyon"));
        story.job.runOnce();

        assertThat(story.job.rows("t.history")).containsExactlyInAnyOrderElementsOf(story.history());
    }

    @Test
    void aSavepointThatOutlivesItsTransactionalIds() throws Exception {
        // An id must still outlive the wait between a run's start and its savepoint, on a busy machine too.
        Map<String, String> forgetful = Map.of(
                "transactional.id.expiration.ms", "15000",
                "transaction.remove.expired.transaction.cleanup.interval.ms", "200");
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("broker"), 0, forgetful)) {
            TestJob job = new TestJob(folder, "target_lag: 1s\ntables:\n  t:\n" + Story.TABLE.indent(4));
            Path file = job.file();
            Files.writeString(
                    file, Files.readString(file).replace(TestBroker.shared().address(), broker.address()));
            load(file, event("a", 10, "plan", "free"));
            load(file, event("a", 30, "plan", "pro"));
            job.runOnce();
            // A run's first transaction is never empty, and with no checkpoint before it, the savepoint holds it.
            Files.writeString(file, "flink: {execution.checkpointing.interval: 1h}\n", StandardOpenOption.APPEND);
            String savepoint;
            try (TestJob.Running run = job.start();
                    Controls controls = new Controls(run::messages)) {
                savepoint = controls.stopWithSavepoint(folder);
            }
            await().atMost(PATIENCE)
                    .until(() -> Transactions.turns(JobFile.read(file)).isEmpty());
            load(file, event("a", 20, "plan", "trial"));

            job.command("run", "--once", "--from", savepoint).succeeded();

            assertThat(history(file)).hasSize(3).element(1).asString().contains("trial");
        }
    }

    private void load(Path job, String event) throws Exception {
        Outcome.of(
                "load",
                job.toString(),
                Files.writeString(folder.resolve("events.json"), event).toString());
    }

    private static List<String> history(Path job) {
        return Outcome.of("show", job.toString(), "--format", "jsonl")
                .succeeded()
                .out()
                .lines()
                .toList();
    }
}
