package dev.retcon.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.Submission;
import dev.retcon.job.Topology;
import dev.retcon.reference.Event;
import dev.retcon.reference.Events;
import dev.retcon.reference.Events.Shape;
import dev.retcon.reference.Feed;
import dev.retcon.reference.Json;
import dev.retcon.reference.Settings;
import dev.retcon.reference.Watch;
import dev.retcon.testkit.TestBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real job on RocksDB at parallelism 2. The test takes the checkpoints, so it knows what a failure catches. */
class EndToEndIT {
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    private final String broker = TestBroker.shared().address();
    private final String name = TestBroker.freshName("end-to-end");
    private final Settings settings = Settings.standard(name + ".in");
    private final Events events = new Events(settings, new Shape(2_000, 300, 0.1, 0.003));
    private final Random random = new Random(1);
    private long changesSent;

    @Test
    void aHundredThousandShuffledEventsSurviveAFailureWithTheBuffersFull(@TempDir Path folder) throws Exception {
        Job job = JobFile.parse("""
                name: %s
                kafka: {bootstrap.servers: "%s"}
                tables: {customer: %s}
                """.formatted(name, broker, settings), folder, Map.of());
        Configuration options = FlinkOptions.of(job, options(folder));
        try (Feed feed = new Feed(broker, settings);
                MiniCluster flink = twoTaskManagers(options)) {
            send(feed, 50_000);
            JobID id = submit(flink, job, options);
            FlinkJob running =
                    new FlinkJob(new FlinkRest(flink.getRestAddress().get().getPort()), id.toString());
            try (Watch watch = new Watch(broker, name, "customer", settings, running::checkNotFailed)) {
                awaitDecoded(running, feed.sent());
                flink.triggerCheckpoint(id).get(1, TimeUnit.MINUTES);
                watch.awaitTables(feed, PATIENCE);
                long checkpointed = feed.sent();
                long changesCheckpointed = changesSent;

                send(feed, 30_000);
                awaitDecoded(running, feed.sent());
                assertThat(changesInTimelines(running))
                        .as("the new changes are all in the buffers")
                        .isEqualTo(changesCheckpointed);
                flink.terminateTaskManager(0).get(1, TimeUnit.MINUTES);
                flink.startTaskManager();

                send(feed, 20_000);
                awaitDecoded(running, feed.sent() - checkpointed);
                flink.triggerCheckpoint(id).get(1, TimeUnit.MINUTES);
                watch.awaitTables(feed, PATIENCE);
                assertThat(running.failures()).isNotEmpty();
                assertThat(running.parallelisms()).containsOnly(2);
                assertThat(running.checkpointSettings().path("state_backend").asText())
                        .contains("RocksDB");
            }
        }
    }

    private void send(Feed feed, int count) {
        for (int i = 0; i < count; i++) {
            Event event = events.next(random);
            send(feed, event);
            switch (random.nextInt(100)) {
                case 0 -> feed.sendBad(event.spoiled(random));
                case 1, 2 -> send(feed, event);
                default -> {}
            }
        }
    }

    private void send(Feed feed, Event event) {
        feed.send(event);
        changesSent += event.json().startsWith("[") ? Json.parse(event.json()).size() : 1;
    }

    private static long changesInTimelines(FlinkJob job) {
        return Stream.of("InOrder", "Late", "Repeated", "Skipped")
                .mapToLong(kind -> job.metric(".changes" + kind))
                .sum();
    }

    /** The count starts again with each restart, and then includes the source's note of where each partition starts. */
    private static void awaitDecoded(FlinkJob job, long records) {
        await("decoding")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(300))
                .failFast(job::checkNotFailed)
                .until(
                        () -> job.metric("Decode_for_customer.numRecordsIn"),
                        count -> count >= records && count <= records + 2);
    }

    private static JobID submit(MiniCluster flink, Job job, Configuration options) throws Exception {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
        Topology.wire(env, Submission.prepare(job, false));
        return flink.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
    }

    private static MiniCluster twoTaskManagers(Configuration options) throws Exception {
        MiniCluster flink = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(options)
                .setCommonBindAddress("127.0.0.1")
                .setNumTaskManagers(2)
                .setNumSlotsPerTaskManager(1)
                .build());
        flink.start();
        return flink;
    }

    private static Configuration options(Path folder) {
        return Configuration.fromMap(Map.of(
                "parallelism.default", "2",
                "execution.checkpointing.interval", "1d",
                "execution.checkpointing.dir", folder.toUri().toString(),
                "metrics.fetcher.update-interval", "100ms",
                "web.refresh-interval", "200",
                "taskmanager.bind-host", "127.0.0.1",
                "taskmanager.host", "127.0.0.1",
                "rest.address", "127.0.0.1",
                "rest.bind-address", "127.0.0.1",
                "rest.bind-port", "0"));
    }
}
