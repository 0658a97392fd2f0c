package dev.retcon.local;

import static dev.retcon.local.RetconProcess.LIMIT;
import static dev.retcon.local.RetconProcess.awaitOutput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.JavaProcess;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(240)
class EmbeddedRunIT {
    private Path folder;
    private String job;

    @BeforeEach
    void writeJob(@TempDir Path temporary) throws IOException {
        folder = Files.createDirectory(temporary.resolve("jobs, 100% odd"));
        job = Files.writeString(folder.resolve("job.yaml"), """
                name: crm
                target_lag: 2s
                tables:
                  customer: {key: [id], inputs: [{topic: in, time: ts}]}
                """).toString();
    }

    @Test
    void sharesItsBrokerAndResumesAfterAStopAndAKill() throws IOException {
        try (JavaProcess run = run("first")) {
            assertThat(Outcome.of("run", job).refused()).contains("Another `retcon run`");

            load("2025-01-01", "Oslo");
            awaitVersions(1);
            load("2025-03-01", "Rome");
            run.signal("TERM");
            assertThat(run.awaitSuccess(LIMIT)).contains("Embedded Kafka: 127.0.0.1:", "Stopped");
        }
        try (JavaProcess run = run("second")) {
            assertThat(run.output()).contains("Going on from");
            load("2025-02-01", "Lima");
            awaitVersions(3);
            load("2025-04-01", "Kyiv");
        }
        try (JavaProcess run = run("third")) {
            awaitVersions(4);
            assertThat(Outcome.of("show", job, "--format", "csv").out())
                    .containsSubsequence("Oslo,2025-01-01", "Lima,2025-02-01", "Rome,2025-03-01", "Kyiv,2025-04-01");
            assertThat(Outcome.of("status", job).succeeded().out()).contains("caught up");
            run.signal("TERM");
            run.awaitSuccess(LIMIT);
        }
        assertThat(folder.resolve(".retcon/crm/work")).doesNotExist();
        assertThat(folder.resolve(".retcon/crm/retcon.log")).isNotEmptyFile();
    }

    @Test
    void aCommandThatStartedTheBrokerKeepsItUpForOthersAndARunWaitsItsTurn() {
        Job read = JobFile.read(Path.of(job));
        List<String> notices = new CopyOnWriteArrayList<>();
        Broker first = Broker.open(read, notices::add);
        assertThat(notices.remove(0)).startsWith("Made the new state folder");
        CompletableFuture<Void> firstClosed;
        try (Broker second = Broker.open(read, notice -> {})) {
            assertThat(second.job().kafka().broker())
                    .isEqualTo(first.job().kafka().broker());
            firstClosed = CompletableFuture.runAsync(first::close, work -> new Thread(work).start());
            await().until(() -> notices.size() == 1);
            assertThat(TopicReader.stableEnds(second.job().kafka(), "in")).isEmpty();
            assertThatThrownBy(() -> Broker.host(read, notices::add, () -> notices.size() == 2))
                    .hasMessageContaining("Stopped before");
            assertThat(notices.get(1)).contains("Waiting for another command");
        }
        firstClosed.join();
        assertThat(folder.resolve(".retcon/crm/broker/address")).doesNotExist();
    }

    @Test
    void aLostTailIsNoticedThoughNewRecordsHaveTakenItsOffsets() throws IOException {
        Job read = JobFile.read(Path.of(job));
        load("2025-01-01", "Oslo");
        Outcome.of("run", job, "--once").succeeded();
        Path data = folder.resolve(".retcon/crm/broker/data");
        Files.write(data.resolve("in-0/00000000000000000000.log"), new byte[0]);
        Files.delete(data.resolve(".kafka_cleanshutdown"));
        Files.delete(data.resolve("recovery-point-offset-checkpoint"));

        try (Broker broker = Broker.open(read, notice -> {})) {
            load("2025-02-01", "Lima");
            assertThat(TopicReader.stableEnds(broker.job().kafka(), "in")).containsValue(1L);
            assertThat(Outcome.of("status", job).refused()).contains("cut short");
        }
        assertThat(Outcome.of("run", job, "--once").refused()).contains("cut short", "accept_input_loss: true");

        Files.writeString(Path.of(job), "accept_input_loss: true\n", StandardOpenOption.APPEND);
        assertThat(Outcome.of("run", job, "--once").succeeded().out()).contains(": 1 record read");
    }

    private JavaProcess run(String name) {
        JavaProcess run = RetconProcess.start(folder.getParent().resolve(name + ".out"), "run", job);
        awaitOutput(run, "http://127.0.0.1:\\d+");
        return run;
    }

    private void load(String day, String city) throws IOException {
        Path file = Files.writeString(
                folder.resolve(city + ".json"), "{\"id\":\"c1\",\"ts\":\"%s\",\"city\":\"%s\"}".formatted(day, city));
        Outcome.of("load", job, file.toString()).succeeded();
    }

    private void awaitVersions(int count) {
        await().atMost(LIMIT).untilAsserted(() -> assertThat(
                        Outcome.of("show", job, "--format", "jsonl").out().lines())
                .hasSize(count));
    }
}
