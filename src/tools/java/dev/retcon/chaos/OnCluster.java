package dev.retcon.chaos;

import dev.retcon.cluster.FlinkCluster;
import dev.retcon.cluster.FlinkJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The job jar on a Flink cluster without high availability. */
final class OnCluster implements Deployment {
    private static final List<Integer> PARALLELISMS = List.of(2, 3, 1);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path jobFile;
    private final Path checkpoints;
    private final FlinkCluster cluster;
    private FlinkJob job;
    private int rescales;

    OnCluster(Path jobFile) {
        this.jobFile = jobFile;
        checkpoints = jobFile.resolveSibling("checkpoints");
        Map<String, String> options =
                Map.of("execution.checkpointing.dir", checkpoints.toUri().toString());
        cluster = new FlinkCluster(jobFile.resolveSibling("flink"), options, Map.of());
        job = submit();
    }

    @Override
    public void suffer(Fault fault) {
        switch (fault) {
            case KILL_TASK_MANAGER -> cluster.replaceTaskManager();
            case KILL_JOB_MANAGER -> {
                cluster.replaceJobManager();
                Path checkpoint = FlinkJob.newestCheckpoint(checkpoints).orElseThrow();
                job = submit("--fromSavepoint", checkpoint.toString(), "--claimMode", "CLAIM");
            }
            case RESCALE -> {
                String savepoint = stop();
                rescales++;
                job = submit("--fromSavepoint", savepoint);
            }
            default -> throw new IllegalArgumentException("Not a fault of a cluster: " + fault);
        }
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
