package dev.retcon.local;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.StateCompactor;
import dev.retcon.job.Submission;
import dev.retcon.job.Topology;
import dev.retcon.job.progress.Backlog;
import dev.retcon.job.progress.CompactionDebt;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.RunCounts;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One run of a job on the local Flink, from its resume point to its last commit. */
public final class LocalRun implements AutoCloseable {
    private static final Duration GLANCE = Duration.ofMillis(50);
    private static final Duration IDLE_GLANCE = Duration.ofMillis(500);
    private static final Duration REPORTS = Duration.ofSeconds(10);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
    private static final Duration STOPPING = Duration.ofMinutes(2);
    private static final int FAILURES_TO_GIVE_UP = 3;

    private final Job job;
    private final long id;
    private final LocalFlink flink;
    private final RunningJob running;
    private final NoticeRelay relay;
    private final StopSignal stop;

    private LocalRun(Job job, long id, LocalFlink flink, RunningJob running, NoticeRelay relay, StopSignal stop) {
        this.job = job;
        this.id = id;
        this.flink = flink;
        this.running = running;
        this.relay = relay;
        this.stop = stop;
    }

    /**
     * Starts Flink and submits the job.
     *
     * @param job with a broker that can be reached
     * @param savepoint where to start instead of the folder's resume point, which stays until this run has a checkpoint
     */
    public static LocalRun start(
            Job job, StateFolder folder, @Nullable String savepoint, StopSignal stop, Consumer<String> notices) {
        Optional<ResumePoint> from =
                savepoint == null ? folder.checkpoints().resumePoint() : Optional.of(ResumePoint.savepoint(savepoint));
        if (savepoint == null) {
            folder.dropOlderCheckpoints();
        }
        folder.forgetLastRun();
        LocalFlink flink = LocalFlink.start(job, folder);
        NoticeRelay relay = NoticeRelay.to(notices);
        try {
            Configuration configuration = FlinkOptions.of(job, flink.configuration());
            LocalFlink.checkpointInto(configuration, folder.checkpoints().nextRun());
            from.ifPresent(point -> point.applyTo(configuration));
            from.ifPresent(point -> notices.accept("Going on from " + point.path()));
            StreamExecutionEnvironment environment = flink.environment(configuration);
            Submission run = Submission.prepare(job, true);
            Topology.wire(environment, run);
            JobID submitted = environment.executeAsync(job.name()).getJobID();
            return new LocalRun(job, run.id(), flink, new RunningJob(flink.cluster(), submitted, notices), relay, stop);
        } catch (Exception e) {
            flink.close();
            relay.close();
            LoggerFactory.getLogger(LocalRun.class).error("The job did not start", e);
            throw FlinkFailures.refusal(e)
                    .orElseGet(() -> new Refusal("The job did not start: " + FlinkFailures.oneLine(e)
                            + " The details are in " + LogFile.path()));
        }
    }

    public URI webAddress() {
        return flink.webAddress();
    }

    public Path webHeader() {
        return flink.webHeader();
    }

    /** Whether the folder's resume point is of this run. */
    public boolean hasCheckpoint() {
        return running.look().checkpoints() > 0;
    }

    /** Notes in the commits topic that this run ended before it had taken in its backlog. */
    public void markCutShort() {
        Commits.write(
                job,
                Map.of(
                        CommitRecords.countsKey(UUID.randomUUID().toString()),
                        new RunCounts(id, System.currentTimeMillis(), 0, 0, 0, 0, true, true)));
    }

    /** Runs for this long or until it is asked to stop, and reports the committed counts now and then. */
    public void follow(Duration time, Consumer<RunCounts> progress) {
        long end = System.nanoTime() + time.toNanos();
        long reported = 0;
        long nextReport = System.nanoTime();
        while (!stop.await(IDLE_GLANCE) && System.nanoTime() - end < 0) {
            long checkpoints = running.look().checkpoints();
            if (checkpoints > reported && System.nanoTime() - nextReport > 0) {
                reported = checkpoints;
                nextReport = System.nanoTime() + REPORTS.toNanos();
                commits().flatMap(this::counts).ifPresent(progress);
            }
        }
    }

    /**
     * Runs until the backlog is taken in and committed and erased values have left the state, or else until it is asked to stop.
     *
     * <p>Only a checkpoint shows how far the job is, but each one ends the batches that make it fast. So the pause
     * between two grows with the time that the backlog has taken: a small one is done at once, and a large one waits
     * for the job's own checkpoints.
     *
     * @return whether the backlog is taken in
     */
    public boolean catchUp(Backlog backlog, Consumer<RunCounts> progress, Consumer<String> notices) {
        long seen = running.look().checkpoints();
        long started = System.nanoTime();
        long lastCheckpoint = started;
        long nextReport = started + REPORTS.toNanos();
        CompletableFuture<Boolean> asked = CompletableFuture.completedFuture(true);
        while (!stop.await(GLANCE)) {
            RunningJob.Sight sight = running.look();
            long now = System.nanoTime();
            long pause = Math.min((lastCheckpoint - started) / 2, LONGEST_PAUSE.toNanos());
            if (running.failures() >= FAILURES_TO_GIVE_UP) {
                throw running.givingUp();
            } else if (!sight.running()) {
                started = now;
                lastCheckpoint = now;
            } else if (sight.checkpoints() > seen) {
                seen = sight.checkpoints();
                lastCheckpoint = now;
                Optional<JobProgress> commits = commits();
                boolean takenIn =
                        commits.filter(found -> backlog.isTakenInBy(id, found)).isPresent();
                if (takenIn && !CompactionDebt.isOwedBy(id, commits.get().commits())) {
                    return true;
                } else if (takenIn) {
                    StateCompactor.hurry(id);
                    if (now - nextReport > 0) {
                        nextReport = now + REPORTS.toNanos();
                        notices.accept("Purging: compacting the state.");
                    }
                } else if (now - nextReport > 0) {
                    nextReport = now + REPORTS.toNanos();
                    commits.flatMap(this::counts).ifPresent(progress);
                }
            } else if (now - lastCheckpoint >= pause && asked.isDone() && !sight.checkpointing()) {
                asked = running.checkpoint();
            }
        }
        return false;
    }

    /** Commits what the job has read, and cancels it. Empty if it was in no state to commit. */
    public Optional<RunCounts> commitAndStop() {
        long deadline = System.nanoTime() + STOPPING.toNanos();
        if (running.look().running()) {
            CompletableFuture<Boolean> last = running.checkpoint();
            while (!last.isDone() && System.nanoTime() - deadline < 0) {
                Utils.sleep(GLANCE.toMillis());
            }
            if (last.getNow(false)) {
                return stop();
            }
        }
        running.cancel();
        return Optional.empty();
    }

    /**
     * Cancels the job between two checkpoints. Cancelled in the middle of one, it would leave a transaction open until
     * the next run, and hold up every reader of its topics.
     */
    public Optional<RunCounts> stop() {
        long deadline = System.nanoTime() + STOPPING.toNanos();
        Optional<JobProgress> commits;
        RunningJob.Sight before;
        do {
            before = running.look();
            commits = commits();
        } while (commits.isPresent()
                && (before.checkpointing() || !before.equals(running.look()))
                && System.nanoTime() - deadline < 0);
        running.cancel();
        return commits.flatMap(this::counts);
    }

    @Override
    public void close() {
        running.cancel();
        flink.close();
        relay.close();
    }

    private Optional<RunCounts> counts(JobProgress committed) {
        return committed.runs().stream().filter(counts -> counts.run() == id).findFirst();
    }

    /** Waits for the transactions of the last checkpoint. Empty if the broker is away, which fails the job in time. */
    private Optional<JobProgress> commits() {
        try {
            return Optional.of(new JobProgress(Commits.read(job)));
        } catch (RetriableException | InterruptException e) {
            return Optional.empty();
        }
    }
}
