package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.LastWords;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.local.Broker;
import dev.retcon.local.LocalFlink;
import dev.retcon.local.StateFolder;
import dev.retcon.model.Refusal;
import dev.retcon.repair.Repair;
import dev.retcon.repair.Report;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Compare a stopped job's outputs with what its state gives, and list or write the differences.")
final class RepairCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(names = "--write", description = "Write the differences, so that the job can go on from this state.")
    private boolean write;

    @Option(
            names = "--from",
            paramLabel = "SAVEPOINT",
            description = "Use this savepoint or retained checkpoint instead of the state folder's.")
    private @Nullable String savepoint;

    RepairCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        Job written = jobFile.read();
        try (StateFolder folder = StateFolder.lock(written, terminal::message)) {
            String state = Optional.ofNullable(savepoint)
                    .map(StateFolder::savepoint)
                    .or(folder::resumePoint)
                    .orElseThrow(
                            () -> new Refusal(
                                    "There is no state to repair from in " + written.stateDir()
                                            + ". Name a savepoint with --from. If the state is lost, `retcon rebuild` derives it again."));
            try (Broker broker = Broker.open(written, terminal::message);
                    LocalFlink flink = LocalFlink.start(broker.job(), folder)) {
                terminal.message("Comparing the outputs with " + state);
                Report report = new Report(terminal::result, terminal::message);
                Repair repair = new Repair(flink.environment(flink.configuration()), broker.job(), state, report);
                if (!write) {
                    repair.list();
                    return report.foundDifferences() ? ExitCode.FAILED : ExitCode.DONE;
                }
                LastWords lastWords = new LastWords(
                        terminal,
                        () -> "The repair stopped after " + Words.count(report.differences(), "difference")
                                + ", which may not all be written. Run the same command again.");
                try (lastWords) {
                    write(repair, folder, Broker.isEmbedded(written));
                }
                return ExitCode.DONE;
            }
        }
    }

    private void write(Repair repair, StateFolder folder, boolean embedded) throws Exception {
        // The folder's lock says nothing of a job that runs elsewhere.
        if (savepoint != null && !embedded) {
            repair.requireStopped();
        }
        folder.forgetLastRun();
        repair.write();
        if (savepoint != null) {
            folder.resumeFrom(savepoint);
        }
    }
}
