package dev.retcon.bench;

import dev.retcon.bench.check.OutputCheck;
import dev.retcon.bench.launch.RunningJob;
import dev.retcon.bench.report.Run;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.client.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * One contender's job on one input, with its own topics and state. It runs once, or once preloaded, many times.
 *
 * <p>The clock starts with the first record that the source reads once the whole job is up. It stops when a
 * {@code read_committed} consumer could read all of the output. A peer that is cut off is credited with every event
 * that it has read, committed or not, which favours it.
 */
public final class Trial implements AutoCloseable {
    private final Rig rig;
    private final Contender contender;
    private final InputTopic input;
    private final Path jobFile;
    private final Job job;
    private final OutputCheck check;
    private final List<ProducerRecord<byte[], byte[]>> preloadedCommits = new ArrayList<>();
    private @Nullable String preloadedState;

    private record Clocked(Run.Ending ending, long events, double seconds) {}

    public Trial(Rig rig, Contender contender, InputTopic input, Setup setup) throws Exception {
        this.rig = rig;
        this.contender = contender;
        this.input = input;
        this.jobFile = setup.write(rig, rig.freshName(contender.toString()), input.name(), input.workload());
        this.job = JobFile.read(jobFile);
        this.check = new OutputCheck(rig, contender, job);
        Topics.prepare(job);
    }

    public Job job() {
        return job;
    }

    /** Takes in what the input holds now. If that finishes, every later run starts from the state that it leaves. */
    Run preload() throws Exception {
        Run run = time(contender, input.sent(), rig.options().cutOff().multipliedBy(2), Profile.NONE, read -> {});
        if (run.ending() == Run.Ending.FINISHED) {
            preloadedState = run.state().checkpoint();
            check.keepPreloaded();
            TopicReader.read(
                    job.kafka(),
                    job.commitsTopic(),
                    record -> preloadedCommits.add(new ProducerRecord<>(
                            record.topic(), record.partition(), record.key(), record.value(), record.headers())));
        }
        return run;
    }

    /** Times the measured events and checks the output. The watcher hears how many have been read. */
    public Run run(Profile profile, LongConsumer watcher) throws Exception {
        return run(contender, profile, watcher);
    }

    /** The same for Retcon in a new JVM, which can thus start from the state that the warm one has preloaded. */
    Run firstRun() throws Exception {
        return run(Contender.FIRST_RUN, Profile.NONE, read -> {});
    }

    /** Runs the measured events off the clock. Flink SQL's output is checked, since its measured runs may all be cut off. */
    Run warmUp() throws Exception {
        Run run = time(contender, input.measuredCount(), rig.options().cutOff(), Profile.NONE, read -> {});
        return contender == Contender.FLINK_SQL ? checked(run) : run;
    }

    /** Times and checks a job that the caller has {@linkplain #start started} and made ready. */
    public Run run(RunningJob running) throws Exception {
        return checked(time(running, input.measuredCount(), RunningJob.NO_LIMIT, rig.profile(), read -> {}));
    }

    /** The job is up, and its source is held back. */
    public RunningJob start() throws Exception {
        return rig.launcher().start(contender, job, jobFile, preloadedState);
    }

    private Run run(Contender runner, Profile profile, LongConsumer watcher) throws Exception {
        if (preloadedState != null) {
            rewindTopics();
        }
        return checked(time(runner, input.measuredCount(), rig.options().cutOff(), profile, watcher));
    }

    private Run checked(Run run) throws Exception {
        return run.ending() == Run.Ending.FINISHED && isWrong() ? run.wrong() : run;
    }

    /** Makes everything that the job has read so far readable, unless its checkpoint misses the deadline. */
    public boolean commitBy(RunningJob running, long deadlineNanos) throws Exception {
        if (!running.commitWithin(Duration.ofNanos(deadlineNanos - System.nanoTime()))) {
            return false;
        }
        rig.broker().awaitCommitted(topics());
        return true;
    }

    public boolean isWrong() throws Exception {
        long start = System.nanoTime();
        boolean wrong = check.isWrong(input);
        if (rig.options().check()) {
            Rig.progress("  the check took %.1f s", (System.nanoTime() - start) / 1e9);
        }
        return wrong;
    }

    @Override
    public void close() throws Exception {
        check.close();
        rig.broker().delete(topics());
        FileUtils.deleteDirectory(Path.of(job.stateDir()).toFile());
    }

    private Run time(Contender runner, long events, Duration cutOff, Profile profile, LongConsumer watcher)
            throws Exception {
        try (RunningJob running = rig.launcher().start(runner, job, jobFile, preloadedState)) {
            return time(running, events, runner.isPeer() ? cutOff : RunningJob.NO_LIMIT, profile, watcher);
        }
    }

    private Run time(RunningJob running, long events, Duration limit, Profile profile, LongConsumer watcher)
            throws Exception {
        Clocked clocked = profile.of(() -> clock(running, events, limit, watcher));
        return new Run(clocked.ending(), clocked.events(), clocked.seconds(), running.stop());
    }

    /** A job that has read everything in time gets half as long again to commit, since a finished run can be checked. */
    private Clocked clock(RunningJob running, long events, Duration limit, LongConsumer watcher) throws Exception {
        running.open();
        running.awaitFirstRecord();
        long start = System.nanoTime();
        long read = running.awaitRead(events, start + limit.toNanos(), watcher);
        boolean finished = read >= events && commitBy(running, start + limit.toNanos() * 3 / 2);
        return new Clocked(
                finished ? Run.Ending.FINISHED : Run.Ending.CUT_OFF, read, (System.nanoTime() - start) / 1e9);
    }

    /** Retcon refuses a state that is older than its commits, so they go back to what they were with it. */
    private void rewindTopics() throws Exception {
        for (String topic : topics()) {
            rig.broker().empty(topic);
        }
        try (Producer<byte[], byte[]> producer = Clients.producer(job.kafka())) {
            preloadedCommits.forEach(producer::send);
        }
    }

    private List<String> topics() throws Exception {
        return rig.broker().topics(job.name() + ".");
    }
}
