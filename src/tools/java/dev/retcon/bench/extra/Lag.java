package dev.retcon.bench.extra;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.Contender;
import dev.retcon.bench.InputTopic;
import dev.retcon.bench.Race;
import dev.retcon.bench.Rig;
import dev.retcon.bench.Setup;
import dev.retcon.bench.Trial;
import dev.retcon.bench.check.RowHash;
import dev.retcon.bench.launch.RunningJob;
import dev.retcon.bench.report.Finding;
import dev.retcon.bench.report.Report;
import dev.retcon.bench.report.Result;
import dev.retcon.bench.report.Run;
import dev.retcon.bench.workload.Event;
import dev.retcon.bench.workload.Shape;
import dev.retcon.bench.workload.Workload;
import dev.retcon.config.Job;
import dev.retcon.kafka.client.TopicReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Sends a workload to a running job at a steady rate, and times each change until a {@code read_committed}
 * consumer can read the version that starts with it. Every event changes something, so every event has such a version.
 */
public final class Lag {
    private static final String VALID_FROM = "\"valid_from\":\"";
    private static final long NEVER = Long.MAX_VALUE;
    private static final long SHORTEST_NAP = TimeUnit.MILLISECONDS.toNanos(10);

    private final double nanosApart;
    private final long[] dueAt;
    private long firstDue;
    private int sent;

    /** In nanoseconds. A run that is cut off never caught up, and its output is not checked. */
    record Lags(Run.Ending ending, long median, long p99) {
        boolean areWithin(Duration lag) {
            return ending == Run.Ending.FINISHED && p99 <= lag.toNanos();
        }

        @Override
        public String toString() {
            return ending == Run.Ending.CUT_OFF
                    ? "never caught up"
                    : "median " + seconds(median) + ", 99th percentile " + seconds(p99);
        }
    }

    private Lag(int events, double rate) {
        this.nanosApart = 1e9 / rate;
        this.dueAt = new long[events];
    }

    public static List<Finding> measure(Rig rig, Race race) throws Exception {
        race.warmUp(Shape.CUSTOMER, List.of(Contender.RETCON));
        Double chosenRate = rig.options().lagRate();
        if (chosenRate != null) {
            return measure(rig, Workload.WIDE, chosenRate);
        }
        List<Finding> findings = new ArrayList<>();
        for (Workload workload : List.of(Workload.WIDE, Workload.DEEP)) {
            Result topRate = race.baseline(workload, Contender.RETCON).result();
            findings.addAll(
                    topRate.hasFigure()
                            ? measure(rig, workload, topRate.median() / 2)
                            : List.of(Finding.wrong("Lag on `" + workload + "`")));
        }
        return findings;
    }

    private static List<Finding> measure(Rig rig, Workload workload, double rate) throws Exception {
        return List.of(
                measure(rig, workload, rate, Duration.ofSeconds(10)),
                measure(rig, workload, rate, Duration.ofSeconds(2)));
    }

    private static Finding measure(Rig rig, Workload workload, double rate, Duration targetLag) throws Exception {
        String subject = Report.text("Lag on `%s` with `target_lag: %ds`", workload, targetLag.toSeconds());
        try (InputTopic input = new InputTopic(rig, workload, rig.options().scale())) {
            input.writeMeasured();
            Lags lags = of(rig, Contender.RETCON, input, rate, targetLag, RunningJob.NO_LIMIT);
            return lags.ending() == Run.Ending.WRONG
                    ? Finding.wrong(subject)
                    : Finding.reported(
                            subject, Report.text("%s, at %,.0f events/s for %.0f s", lags, rate, input.sent() / rate));
        }
    }

    /**
     * Sends what has been written of the input to a new job.
     *
     * @param patience how long the job then has to catch up, once its last change is overdue
     */
    static Lags of(Rig rig, Contender contender, InputTopic input, double rate, Duration targetLag, Duration patience)
            throws Exception {
        // The pause that helps Flink SQL under a backlog would only add to its lag. Retcon has none anyway.
        Setup setup = new Setup(targetLag, false).with("execution.checkpointing.min-pause", "0 ms");
        try (Trial trial = new Trial(rig, contender, input, setup)) {
            Lag lag = new Lag(input.measuredCount(), rate);
            StableEnds ends = new StableEnds(rig.broker(), Setup.history(trial.job()));
            boolean finished;
            try (RunningJob running = trial.start();
                    ends) {
                running.open();
                rig.profile().of(() -> lag.send(input));
                // Only the job's own checkpoints commit what counts as being in time.
                Thread.sleep(targetLag.toMillis());
                long deadline = System.nanoTime() + patience.toNanos();
                finished = running.awaitRead(input.sent(), deadline, read -> {}) >= input.sent()
                        && trial.commitBy(running, deadline);
                running.stop();
            }
            if (!finished) {
                // It may have left a transaction open, so its output cannot be read to the end.
                return new Lags(Run.Ending.CUT_OFF, NEVER, NEVER);
            }
            if (trial.isWrong()) {
                return new Lags(Run.Ending.WRONG, NEVER, NEVER);
            }
            long[] lags = lag.sorted(trial.job(), ends);
            return new Lags(Run.Ending.FINISHED, lags[lags.length / 2], lags[(int) (lags.length * 0.99)]);
        }
    }

    private int send(InputTopic input) throws IOException {

        input.sendWritten(this::awaitTurn);
        return sent;
    }

    /** An event's lag counts from when it was due, so a sender that falls behind hides nothing. */
    private void awaitTurn(Event event) {
        if (sent == 0) {
            firstDue = System.nanoTime();
        }
        long due = firstDue + (long) (sent++ * nanosApart);
        dueAt[event.number()] = due;
        if (due > System.nanoTime()) {
            LockSupport.parkNanos(Math.max(due - System.nanoTime(), SHORTEST_NAP));
        }
    }

    private long[] sorted(Job job, StableEnds ends) {
        long[] lags = new long[sent];
        Arrays.fill(lags, NEVER);
        TopicReader.read(job.kafka(), Setup.history(job), record -> {
            String key = new String(record.key(), UTF_8);
            String time = key.substring(key.indexOf(VALID_FROM) + VALID_FROM.length(), key.lastIndexOf('"'));
            int event = Event.numberAt(RowHash.epochMillis(time));
            ends.readableAt(record.partition(), record.offset())
                    .ifPresent(seen -> lags[event] = Math.min(lags[event], seen - dueAt[event]));
        });
        Arrays.sort(lags);
        return lags;
    }

    private static String seconds(long nanos) {
        return nanos == NEVER ? "never" : Report.text("%.2f s", nanos / 1e9);
    }
}
