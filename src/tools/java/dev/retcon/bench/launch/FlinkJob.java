package dev.retcon.bench.launch;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.retcon.bench.report.Run;
import dev.retcon.config.Job;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** A job on a fresh Flink in this process. */
final class FlinkJob implements RunningJob {
    private final Flink flink;
    private final JobID id;
    private final CompletableFuture<JobResult> ended;

    private FlinkJob(Flink flink, JobID id) {
        this.flink = flink;
        this.id = id;
        this.ended = flink.cluster().requestJobResult(id);
    }

    static FlinkJob start(Job job, BiConsumer<StreamExecutionEnvironment, Job> topology, @Nullable String checkpoint)
            throws Exception {
        SourceGate.shut();
        SourceCounter.reset();
        Flink flink = new Flink(job);
        try {
            StreamExecutionEnvironment environment = flink.environment(checkpoint);
            topology.accept(environment, job);
            FlinkJob running = new FlinkJob(flink, environment.executeAsync().getJobID());
            while (!running.allTasksRun()) {
                running.pause();
            }
            // The first checkpoint after a restore copies all state. A job that has been running has that behind it.
            running.commitWithin(NO_LIMIT);
            return running;
        } catch (Exception e) {
            SourceGate.open();
            flink.close();
            throw e;
        }
    }

    @Override
    public void open() {
        System.gc();
        SourceGate.open();
    }

    @Override
    public void awaitFirstRecord() throws Exception {
        SourceGate.awaitFirstRecord();
    }

    @Override
    public long read() throws Exception {
        failIfEnded();
        return SourceCounter.read();
    }

    @Override
    public boolean commitWithin(Duration limit) throws Exception {
        CompletableFuture<String> checkpoint = flink.cluster().triggerCheckpoint(id);
        long triggered = System.nanoTime();
        while (!checkpoint.isDone()) {
            if (System.nanoTime() - triggered > PATIENCE.toNanos()) {
                throw new IllegalStateException("A checkpoint has taken over " + PATIENCE.toMinutes() + " minutes");
            }
            if (System.nanoTime() - triggered > limit.toNanos()) {
                return false;
            }
            pause();
        }
        failIfEnded();
        checkpoint.get();
        return true;
    }

    @Override
    public Run.State stop() throws Exception {
        flink.cluster().cancelJob(id).get();
        ended.get(PATIENCE.toMinutes(), MINUTES);
        CheckpointStatsSnapshot checkpoints = graph().getCheckpointStatsSnapshot();
        CompletedCheckpointStats last = checkpoints.getHistory().getLatestCompletedCheckpoint();
        long slowestMillis =
                checkpoints.getSummaryStats().getEndToEndDurationStats().getMaximum();
        return new Run.State(
                last.getExternalPath(), last.getStateSize(), flink.stateMemoryBytes(), slowestMillis / 1e3);
    }

    @Override
    public void close() {
        flink.close();
    }

    private boolean allTasksRun() throws Exception {
        AccessExecutionGraph graph = graph();
        return !graph.getAllVertices().isEmpty()
                && graph.getAllVertices().values().stream()
                        .flatMap(vertex -> Arrays.stream(vertex.getTaskVertices()))
                        .allMatch(task -> task.getExecutionState() == ExecutionState.RUNNING);
    }

    private AccessExecutionGraph graph() throws Exception {
        return flink.cluster().getExecutionGraph(id).get();
    }

    private void pause() throws Exception {
        Thread.sleep(POLL_MILLIS);
        failIfEnded();
    }

    private void failIfEnded() throws Exception {
        if (ended.isDone()) {
            throw new IllegalStateException(
                    "The job has ended", ended.get().getSerializedThrowable().orElse(null));
        }
    }
}
