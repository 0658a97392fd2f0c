package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.config.Job;
import dev.retcon.config.KafkaSettings;
import dev.retcon.engine.model.Refusal;
import dev.retcon.local.Broker;
import dev.retcon.local.StateFolder;
import dev.retcon.mend.move.Move;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Take a stopped job from the embedded broker to the Kafka that its job file now names.")
final class MoveCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(
            names = "--to",
            paramLabel = "FOLDER",
            description = "Put the new state there, as a savepoint for a cluster.")
    private @Nullable Path to;

    @Option(names = "--write", description = "Move it. Without this, only check that it can be moved.")
    private boolean write;

    MoveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        Job written = jobFile.read();
        if (Broker.isEmbedded(written)) {
            throw new Refusal("The job file names no broker to move to. Add kafka: {bootstrap.servers: HOST:PORT}.");
        }
        Job embedded = written.withKafka(new KafkaSettings(Map.of(), Map.of(), Map.of()));
        if (Broker.isUnused(embedded)) {
            throw new Refusal(
                    "There is no embedded broker in " + written.stateDir() + ", so there is nothing to move.");
        }
        return StoppedJob.open(written, new FromOption(), terminal, stopped -> {
            try (Broker old = Broker.open(embedded, terminal::message)) {
                return move(stopped, old.job());
            }
        });
    }

    private int move(StoppedJob stopped, Job source) throws Exception {
        String state = stopped.state();
        if (state == null) {
            throw new Refusal("The job has not run yet, so it has no state to move. Take kafka out of the job file, run"
                    + " `retcon run JOB --once`, and put it back. Or load the files again, into the new broker.");
        }
        Move move = new Move(source, stopped.job(), state);
        terminal.result("Comes along: the tables with every stored change, and all erases, undos and horizons.");
        terminal.result("Stays behind in " + Path.of(source.stateDir(), "broker") + ": the input records, the rejected"
                + " records, and the past corrections in retract logs. So a rebuild cannot read those records again,"
                + " and an undo can name them only with --load or --file. No later erase reaches that folder, so"
                + " delete it once you no longer need it.");
        if (!write) {
            terminal.message("Nothing was written. Add --write to move the job.");
            return ExitCode.DONE;
        }
        StateFolder folder = stopped.folder();
        folder.forgetLastRun();
        String savepoint = move.write(
                stopped.flink()::environment, "file://" + (to == null ? folder.work() : to.toAbsolutePath()));
        if (to == null) {
            folder.adopt(savepoint);
        } else {
            folder.resumeFrom(savepoint);
            terminal.result("Savepoint: " + savepoint);
        }
        terminal.message(
                "The outputs on " + stopped.job().kafka().broker() + " are filled. The next run goes on from the"
                        + " moved state, and reads the input topics there from their start.");
        return ExitCode.DONE;
    }
}
