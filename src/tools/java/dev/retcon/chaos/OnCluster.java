package dev.retcon.chaos;

import static org.awaitility.Awaitility.await;

import dev.retcon.cluster.FlinkCluster;
import dev.retcon.cluster.FlinkJob;
import dev.retcon.cluster.FreePort;
import dev.retcon.cluster.JavaProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The job jar on a Flink cluster, with or without high availability. */
final class OnCluster implements Deployment {
    private static final List<Integer> PARALLELISMS = List.of(2, 3, 1);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final String ZOOKEEPER =
            "org.apache.flink.shaded.zookeeper3.org.apache.zookeeper.server.ZooKeeperServerMain";

    private final Path jobFile;
    private final Path checkpoints;
    private final FlinkCluster cluster;
    private final @Nullable JavaProcess zooKeeper;
    private FlinkJob job;
    private int rescales;

    OnCluster(Path jobFile, boolean highlyAvailable) {
        this.jobFile = jobFile;
        checkpoints = jobFile.resolveSibling("checkpoints");
        Map<String, String> options = new HashMap<>();
        options.put("execution.checkpointing.dir", checkpoints.toUri().toString());
        zooKeeper = highlyAvailable ? startZooKeeper(options) : null;
        cluster = new FlinkCluster(jobFile.resolveSibling("flink"), options, Map.of());
        job = submit();
    }

    @Override
    public long suffer(Fault fault) {
        long hit;
        switch (fault) {
            case KILL_TASK_MANAGER -> {
                cluster.replaceTaskManager();
                hit = System.currentTimeMillis();
            }
            case KILL_JOB_MANAGER -> {
                cluster.replaceJobManager();
                hit = System.currentTimeMillis();
                Path checkpoint = FlinkJob.newestCheckpoint(checkpoints).orElseThrow();
                job = submit("--fromSavepoint", checkpoint.toString(), "--claimMode", "CLAIM");
            }
            case FAIL_OVER -> {
                cluster.replaceJobManager();
                hit = System.currentTimeMillis();
                await("the job's recovery")
                        .atMost(PATIENCE)
                        .ignoreExceptionsInstanceOf(UncheckedIOException.class)
                        .untilAsserted(this::checkAlive);
            }
            case RESCALE -> {
                String savepoint = stop();
                hit = System.currentTimeMillis();
                rescales++;
                job = submit("--fromSavepoint", savepoint);
            }
            default -> throw new IllegalArgumentException("Not a fault of a cluster: " + fault);
        }
        return hit;
    }

    @Override
    public void checkAlive() {
        job.checkNotFailed();
    }

    @Override
    public String stopAndRepair() {
        return cluster.run(List.of(FlinkCluster.JOB_JAR, "repair", jobFile.toString(), "--from", stop()))
                .awaitSuccess(PATIENCE);
    }

    @Override
    public void close() {
        cluster.close();
        if (zooKeeper != null) {
            zooKeeper.close();
        }
    }

    /** The server that Flink brings along. Adds the options that lead Flink to it. */
    private JavaProcess startZooKeeper(Map<String, String> options) {
        int port = FreePort.next();
        options.put("high-availability.type", "zookeeper");
        options.put("high-availability.zookeeper.quorum", "127.0.0.1:" + port);
        options.put("high-availability.zookeeper.client.session-timeout", "10s");
        options.put(
                "high-availability.storageDir",
                jobFile.resolveSibling("ha").toUri().toString());
        Path settings = jobFile.resolveSibling("zoo.cfg");
        try {
            Files.write(
                    settings,
                    List.of(
                            "clientPortAddress=127.0.0.1",
                            "clientPort=" + port,
                            "tickTime=1000",
                            "admin.enableServer=false",
                            "dataDir=" + jobFile.resolveSibling("zookeeper")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return JavaProcess.of(ZOOKEEPER, jobFile.resolveSibling("zookeeper.out"))
                .options("-Xmx128m", "-Dretcon.log=" + jobFile.resolveSibling("zookeeper.log"))
                .start(List.of(settings.toString()));
    }

    /** Returns where the savepoint is. */
    private String stop() {
        return job.stopWithSavepoint(jobFile.resolveSibling("savepoints"));
    }

    private FlinkJob submit(String... state) {
        int parallelism = PARALLELISMS.get(rescales % PARALLELISMS.size());
        List<String> arguments = new ArrayList<>(List.of("--detached", "--parallelism", Integer.toString(parallelism)));
        arguments.addAll(List.of(state));
        arguments.addAll(List.of(FlinkCluster.JOB_JAR, jobFile.toString()));
        return cluster.jobOf(cluster.run(arguments));
    }
}
