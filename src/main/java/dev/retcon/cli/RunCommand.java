package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.job.StateCompactor;
import dev.retcon.job.progress.Backlog;
import dev.retcon.job.progress.CompactionDebt;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.RunCounts;
import dev.retcon.job.settings.JobDigest;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.SegmentRoller;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.local.Broker;
import dev.retcon.local.LocalPurge;
import dev.retcon.local.LocalRun;
import dev.retcon.local.LogFile;
import dev.retcon.local.Outlook;
import dev.retcon.local.StateFolder;
import dev.retcon.local.StopSignal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Run the job in this process, from where it last stopped. Ctrl-C stops it cleanly.")
final class RunCommand implements Callable<Integer> {
    private static final Duration LOOK_FOR_PURGE = Duration.ofMinutes(10);

    private final Terminal terminal;
    private String lastProgress = "";

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(names = "--once", description = "Take in what the topics hold now, commit, and exit.")
    private boolean once;

    @Mixin
    private FromOption from = new FromOption();

    /** @param cutShort whether a signal stopped it before it had taken in the backlog that it was to */
    private record Ending(boolean committed, boolean cutShort) {}

    RunCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job written = jobFile.read();
        try (StateFolder folder = StateFolder.lock(written, terminal::message);
                StopSignal stop = StopSignal.listen()) {
            try (Broker broker = Broker.host(written, terminal::message, stop::isRequested)) {
                Job job = broker.job();
                JobDigest digest = JobDigest.of(written, Topics.prepare(job));
                if (Broker.isEmbedded(written) && !once) {
                    terminal.message("Embedded Kafka: " + job.kafka().broker() + ", with the login in "
                            + Broker.clientFile(job));
                }
                Ending ending = BrokerFaults.guard(
                        job.kafka(),
                        () -> once
                                ? runOnce(broker, folder, stop, digest)
                                : runUntilStopped(broker, folder, stop, digest));
                if (ending.committed()) {
                    folder.dropOlderCheckpoints();
                    folder.rememberLastRun(digest);
                }
                return ending.cutShort() ? ExitCode.stoppedBy(stop.signal()) : ExitCode.DONE;
            } catch (Refusal refusal) {
                if (!once || !stop.isRequested()) {
                    throw refusal;
                }
                terminal.message(String.valueOf(refusal.getMessage()));
                return ExitCode.stoppedBy(stop.signal());
            }
        }
    }

    private Ending runUntilStopped(Broker broker, StateFolder folder, StopSignal stop, JobDigest digest) {
        Job job = broker.job();
        String savepoint = from.savepoint();
        while (true) {
            Optional<LocalPurge> purge;
            boolean committed;
            try (LocalRun run = start(job, folder, savepoint, stop)) {
                terminal.message("Running " + job.name() + ". Ctrl-C stops it cleanly. Log: " + LogFile.path());
                purge = followUntilPurge(run, broker, stop, digest);
                if (purge.isEmpty()) {
                    return new Ending(stopOnRequest(run), false);
                }
                committed = summarize("Paused for a purge", run.commitAndStop());
            }
            if (!unlessStopped(purge.get()::finish) || stop.isRequested()) {
                return new Ending(committed, false);
            }
            savepoint = null;
        }
    }

    /** Returns a purge that needs the job stopped, or none if the user has asked to stop. */
    private Optional<LocalPurge> followUntilPurge(LocalRun run, Broker broker, StopSignal stop, JobDigest digest) {
        Duration pause = StateCompactor.pause(broker.job());
        while (true) {
            run.follow(Collections.min(List.of(pause, LOOK_FOR_PURGE)), this::progress);
            if (stop.isRequested()) {
                return Optional.empty();
            }
            try {
                Optional<LocalPurge> purge = run.hasCheckpoint()
                        ? LocalPurge.search(broker, digest, pause, stop, terminal::message)
                        : Optional.empty();
                if (purge.filter(LocalPurge::needsPause).isPresent()) {
                    return purge;
                }
                purge.ifPresent(LocalPurge::finish);
            } catch (CancellationException stopped) {
                return Optional.empty();
            } catch (RegistryDown | RetriableException passing) {
                terminal.message("The purge waits for another try: " + passing.getMessage());
            }
        }
    }

    private Ending runOnce(Broker broker, StateFolder folder, StopSignal stop, JobDigest digest) {
        Ending ending = takeIn(broker.job(), folder, stop, digest);
        if (ending.cutShort()) {
            return ending;
        }
        boolean purged = unlessStopped(() -> LocalPurge.search(broker, digest, Duration.ZERO, stop, terminal::message)
                .ifPresent(LocalPurge::finish));
        return new Ending(ending.committed(), !purged);
    }

    private boolean unlessStopped(Runnable purge) {
        try {
            purge.run();
            return true;
        } catch (CancellationException stopped) {
            terminal.message("Stopped during the purge. The next run finishes it.");
            return false;
        }
    }

    private Ending takeIn(Job job, StateFolder folder, StopSignal stop, JobDigest digest) {
        Backlog backlog = new Backlog(job);
        if (from.savepoint() == null
                && folder.wasLastRun(digest)
                && hasNothingToDo(job, backlog)
                && folder.resumePoint()
                        .filter(state -> Outlook.from(job, state).isClear())
                        .isPresent()) {
            SegmentRoller.roll(job);
            terminal.result("Nothing new since the last run.");
            return new Ending(true, false);
        }
        try (LocalRun run = start(job, folder, from.savepoint(), stop)) {
            if (run.catchUp(backlog, this::progress, terminal::message)) {
                return new Ending(summarize("Done", run.stop()), false);
            }
            boolean committed = stopOnRequest(run);
            run.markCutShort();
            return new Ending(committed, true);
        }
    }

    private static boolean hasNothingToDo(Job job, Backlog backlog) {
        Commits commits = Commits.readStable(job);
        return backlog.isEmpty(new JobProgress(commits)) && !CompactionDebt.isLeft(job, commits);
    }

    private LocalRun start(Job job, StateFolder folder, @Nullable String savepoint, StopSignal stop) {
        LocalRun run = LocalRun.start(job, folder, savepoint, stop, terminal::message);
        terminal.message(
                "Flink's web UI: " + run.webAddress() + " (read-only without the header in " + run.webHeader() + ")");
        return run;
    }

    private boolean stopOnRequest(LocalRun run) {
        terminal.message("Committing and stopping. Another Ctrl-C ends it at once, and loses nothing either.");
        return summarize("Stopped", run.commitAndStop());
    }

    private boolean summarize(String ending, Optional<RunCounts> counts) {
        terminal.result(ending
                + counts.map(run -> ": " + Words.counts(run) + ".")
                        .orElse(" without a last commit. The next run goes on from the last checkpoint."));
        return counts.isPresent();
    }

    private void progress(RunCounts counts) {
        String line = "So far: " + Words.counts(counts) + ".";
        if (!line.equals(lastProgress)) {
            lastProgress = line;
            terminal.message(line);
        }
    }
}
