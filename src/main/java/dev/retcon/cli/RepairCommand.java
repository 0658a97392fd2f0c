package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.ReportOption;
import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.mend.repair.Repair;
import dev.retcon.mend.repair.Report;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Compare a job's outputs with what its state gives, and list or write the differences.")
final class RepairCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Option(
            names = "--write",
            description = "Write the differences, so that the stopped job can go on from this state.")
    private boolean write;

    @Mixin
    private FromOption from = new FromOption();

    @Mixin
    private ReportOption format = new ReportOption();

    RepairCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        Job job = jobFile.read();
        Report.Format form = format.of(write);
        return write
                ? StoppedJob.open(job, from, terminal, this::write)
                : ObservedJob.open(job, from, form, terminal, this::list);
    }

    private int list(ObservedJob observed) throws Exception {
        String state = announce(observed.overlap().state(), observed.job());
        new Repair(observed.flink().environment(), observed.job(), state, observed.report())
                .list(observed.overlap(), Set.of(), observed.work());
        return observed.report().foundDifferences() ? ExitCode.FAILED : ExitCode.DONE;
    }

    private String announce(@Nullable String state, Job job) {
        if (state == null) {
            throw new Refusal("There is no state to repair from in " + job.stateDir()
                    + ". Name a savepoint with --from. If the state is lost, `retcon rebuild` derives it again.");
        }
        terminal.message("Comparing the outputs with " + state);
        return state;
    }

    private int write(StoppedJob stopped) throws Exception {
        String state = announce(stopped.state(), stopped.job());
        Repair repair = new Repair(stopped.flink().environment(), stopped.job(), state, stopped.report());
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
