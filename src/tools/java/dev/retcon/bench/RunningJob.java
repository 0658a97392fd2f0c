package dev.retcon.bench;

import static java.util.concurrent.TimeUnit.MINUTES;

import dev.retcon.config.Job;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** A contender's job once all of it is up, with its source held at the {@link SourceGate}. */
final class RunningJob {
    static final Duration NO_LIMIT = Duration.ofDays(1);

    /** Far more than any step should take. It turns a hang into a failure. */
    private static final int PATIENCE_MINUTES = 5;

    private static final long POLL_MILLIS = 10;

    private final Flink flink;
    private final JobID id;
    private final CompletableFuture<JobResult> ended;

    private RunningJob(Flink flink, JobID id) {
        this.flink = flink;
        this.id = id;
        this.ended = flink.cluster().requestJobResult(id);
    }

    /** The job runs until it is stopped or its Flink closes. */
    static RunningJob start(Flink flink, Contender contender, Job job, @Nullable String checkpoint) throws Exception {
        SourceGate.shut();
        SourceCounter.reset();
        StreamExecutionEnvironment environment = flink.environment(checkpoint);
        contender.define(environment, job);
        RunningJob running = new RunningJob(flink, environment.executeAsync().getJobID());
        try {
            while (!running.allTasksRun()) {
                running.pause();
            }
            // The first checkpoint after a restore copies all state. A job that has been running has that behind it.
            running.checkpointBy(System.nanoTime() + NO_LIMIT.toNanos());
            return running;
        } catch (Exception e) {
            SourceGate.open();
            throw e;
        }
    }

    /** Returns once the source has read so many records, or at the deadline, and tells how many it has read. */
    long awaitRead(long events, long deadlineNanos, LongConsumer watcher) throws Exception {
        long read = 0;
        long lastProgress = System.nanoTime();
        while (read < events && System.nanoTime() - deadlineNanos < 0) {
            pause();
            if (SourceCounter.read() > read) {
                read = SourceCounter.read();
                lastProgress = System.nanoTime();
                watcher.accept(read);
            } else if (System.nanoTime() - lastProgress > MINUTES.toNanos(PATIENCE_MINUTES)) {
                throw new IllegalStateException("The source has stopped at " + read + " of " + events + " records");
            }
        }
        return read;
    }

    /** Triggers a checkpoint, and tells whether it has completed by the deadline. */
    boolean checkpointBy(long deadlineNanos) throws Exception {
        CompletableFuture<String> checkpoint = flink.cluster().triggerCheckpoint(id);
        long triggered = System.nanoTime();
        while (!checkpoint.isDone()) {
            if (System.nanoTime() - triggered > MINUTES.toNanos(PATIENCE_MINUTES)) {
                throw new IllegalStateException("A checkpoint has taken over " + PATIENCE_MINUTES + " minutes");
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                return false;
            }
            pause();
        }
        failIfEnded();
        checkpoint.get();
        return true;
    }

    /** Cancels the job, and describes the checkpoint that it leaves behind. */
    Run.State stop() throws Exception {
        flink.cluster().cancelJob(id).get();
        ended.get(PATIENCE_MINUTES, MINUTES);
        CheckpointStatsSnapshot checkpoints = graph().getCheckpointStatsSnapshot();
        CompletedCheckpointStats last = checkpoints.getHistory().getLatestCompletedCheckpoint();
        long slowestMillis =
                checkpoints.getSummaryStats().getEndToEndDurationStats().getMaximum();
        return new Run.State(
                last.getExternalPath(), last.getStateSize(), flink.stateMemoryBytes(), slowestMillis / 1e3);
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
