package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.Status;
import dev.retcon.cli.status.SyncSection;
import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.client.Syncs;
import dev.retcon.local.Broker;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Show whether the job is running, how far it is behind, its rejections and its recent runs.")
final class StatusCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
    private Form form = Form.TEXT;

    @Option(
            names = "--max-lag",
            paramLabel = "DURATION",
            description = "Exit with 1 if input, or a row for a sync, has waited longer than this, such as 5m.")
    private @Nullable String maxLag;

    @Option(
            names = "--forget-sync",
            paramLabel = "TARGET",
            description = "First take this sync, which is gone for good, off the list.")
    private @Nullable String forgottenSync;

    private enum Form {
        TEXT,
        JSON
    }

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Duration limit = maxLag == null ? null : WrongCall.durationIn("--max-lag", maxLag);
        Job job = jobFile.read();
        if (Broker.isUnused(job)) {
            terminal.result(form == Form.JSON ? Status.UNUSED.json() : Broker.nothingYet(job));
            return ExitCode.DONE;
        }
        Status status = Broker.use(job, terminal::message, reachable -> {
            if (forgottenSync != null) {
                Syncs.forget(reachable, forgottenSync);
            }
            return Status.of(reachable, Broker.isEmbedded(job));
        });
        terminal.result(form == Form.JSON ? status.json() : status.text());
        requireHealthy(status, limit);
        return ExitCode.DONE;
    }

    private void requireHealthy(Status status, @Nullable Duration limit) {
        if (status.refusal() != null) {
            throw new Refusal("`retcon run` would refuse: " + status.refusal());
        }
        if (limit != null && status.losesInput()) {
            throw new Refusal("The tables are stale: input has expired that the job had not read.");
        }
        if (limit != null && status.lag().compareTo(limit) > 0) {
            throw new Refusal("The tables are " + Words.duration(status.lag()) + " behind, more than --max-lag "
                    + maxLag + (status.running() ? "." : ". The job is not running."));
        }
        for (Syncs.Lag sync : status.syncs()) {
            Duration waited = SyncSection.waited(sync);
            if (limit != null && waited.compareTo(limit) > 0) {
                throw new Refusal("The sync to " + sync.target() + " is " + Words.duration(waited)
                        + " behind, more than --max-lag " + maxLag
                        + ". Start it again. If it is gone for good, run `retcon status JOB --forget-sync "
                        + sync.target() + "`.");
            }
        }
    }
}
