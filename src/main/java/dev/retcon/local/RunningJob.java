package dev.retcon.local;

import dev.retcon.engine.model.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.executiongraph.ErrorInfo;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.jspecify.annotations.Nullable;

/** A job on the local Flink: reports how it is doing, and can checkpoint or cancel it. */
final class RunningJob {
    private static final Duration CANCELLING = Duration.ofSeconds(30);

    /** A task manager that has only missed its heartbeats registers again well within this time. */
    private static final Duration LONGEST_ABSENCE = Duration.ofSeconds(20);

    private final MiniCluster cluster;
    private final JobID id;
    private final Consumer<String> notices;
    private long lastFailureMillis;
    private int failures;
    private @Nullable Long absentSinceNanos;

    /**
     * The job at one moment.
     *
     * @param running whether every task has its state and is at work
     * @param checkpoints how many have completed
     * @param checkpointing whether one is under way
     */
    record Sight(boolean running, long checkpoints, boolean checkpointing) {}

    RunningJob(MiniCluster cluster, JobID id, Consumer<String> notices) {
        this.cluster = cluster;
        this.id = id;
        this.notices = notices;
    }

    /** Reports the failures since the last look, and throws a {@link Refusal} if the job cannot go on. */
    Sight look() {
        AccessExecutionGraph graph = cluster.getExecutionGraph(id).join();
        boolean ended = graph.getState().isTerminalState();
        List<ErrorInfo> fresh = FlinkFailures.since(graph, lastFailureMillis);
        for (ErrorInfo failure : fresh) {
            Optional<Refusal> refusal = FlinkFailures.refusal(failure.getException());
            if (refusal.isPresent()) {
                throw refusal.get();
            }
        }
        if (!fresh.isEmpty()) {
            // Tasks that fail together have one cause, and one restart.
            failures++;
            lastFailureMillis = fresh.get(fresh.size() - 1).getTimestamp();
            String cause = FlinkFailures.oneLine(fresh.get(0).getException());
            notices.accept((ended ? "The job failed: " : "The job failed and will restart: ") + cause);
        }
        if (graph.getState() == JobStatus.CANCELED) {
            throw new Refusal("The job was cancelled through Flink. The next run goes on from its last checkpoint.");
        } else if (ended) {
            throw givingUp();
        }
        boolean running = graph.getState() == JobStatus.RUNNING;
        for (AccessExecutionVertex task : graph.getAllExecutionVertices()) {
            running &= task.getExecutionState() == ExecutionState.RUNNING;
        }
        requireTaskManager();
        CheckpointStatsSnapshot statistics = graph.getCheckpointStatsSnapshot();
        return statistics == null
                ? new Sight(false, 0, false)
                : new Sight(
                        running,
                        statistics.getCounts().getNumberOfCompletedCheckpoints(),
                        statistics.getCounts().getNumberOfInProgressCheckpoints() > 0);
    }

    int failures() {
        return failures;
    }

    Refusal givingUp() {
        return new Refusal(
                "Giving up. The next run goes on from the last checkpoint. The details are in " + LogFile.path());
    }

    /** Asks for a checkpoint. The answer is false if it fails, for a cause that {@link #look} will report. */
    CompletableFuture<Boolean> checkpoint() {
        return cluster.triggerCheckpoint(id).handle((path, failure) -> failure == null);
    }

    /** Lets the tasks close, so that they abort their open transactions. A job that has ended is left alone. */
    void cancel() {
        cluster.cancelJob(id)
                .thenCompose(accepted -> cluster.requestJobResult(id))
                .orTimeout(CANCELLING.toSeconds(), TimeUnit.SECONDS)
                .handle((result, failure) -> true)
                .join();
    }

    /** Flink ends its task manager on a fatal error. Nothing here starts another, so the job would wait for good. */
    private void requireTaskManager() {
        if (cluster.getResourceOverview().join().getNumberTaskManagers() > 0) {
            absentSinceNanos = null;
        } else if (absentSinceNanos == null) {
            absentSinceNanos = System.nanoTime();
        } else if (System.nanoTime() - absentSinceNanos > LONGEST_ABSENCE.toNanos()) {
            notices.accept("Flink's task manager has ended.");
            throw givingUp();
        }
    }
}
