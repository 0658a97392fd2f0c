package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.engine.model.Refusal;
import dev.retcon.mend.repair.Repair;
import java.util.concurrent.Callable;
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

    @Mixin
    private FromOption from = new FromOption();

    RepairCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        return StoppedJob.open(jobFile.read(), from, terminal, this::repair);
    }

    private int repair(StoppedJob stopped) throws Exception {
        String state = stopped.state();
        if (state == null) {
            throw new Refusal(
                    "There is no state to repair from in " + stopped.job().stateDir()
                            + ". Name a savepoint with --from. If the state is lost, `retcon rebuild` derives it again.");
        }
        terminal.message("Comparing the outputs with " + state);
        Repair repair = new Repair(stopped.flink().environment(), stopped.job(), state, stopped.report());
        if (!write) {
            repair.list();
            return stopped.report().foundDifferences() ? ExitCode.FAILED : ExitCode.DONE;
        }
        if (stopped.mayBeRunning()) {
            repair.requireStopped();
        }
        stopped.write("repair", () -> {
            repair.write();
            if (from.savepoint() != null) {
                stopped.folder().resumeFrom(state);
            }
        });
        return ExitCode.DONE;
    }
}
