package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.ReportOption;
import dev.retcon.cli.options.TableOption;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.local.StateFolder;
import dev.retcon.mend.rebuild.Rebuild;
import dev.retcon.mend.repair.Report;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Derive a job's tables again from their inputs, and list or write the differences.")
final class RebuildCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Mixin
    private TableOption tableName = new TableOption();

    @Option(
            names = "--write",
            description = "Write the differences, and let the stopped job go on from the rebuilt state.")
    private boolean write;

    @Mixin
    private FromOption from = new FromOption();

    @Mixin
    private ReportOption format = new ReportOption();

    RebuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        Job written = jobFile.read();
        List<Table> tables = tableName.candidates(written);
        Report.Format form = format.of(write);
        return write
                ? StoppedJob.open(written, from, terminal, stopped -> write(stopped, tables))
                : ObservedJob.open(written, from, form, terminal, observed -> list(observed, tables));
    }

    private int list(ObservedJob observed, List<Table> tables) throws Exception {
        try (Rebuild rebuild = new Rebuild(
                observed.flink()::environment,
                observed.job(),
                tables,
                observed.overlap().state(),
                "file://" + observed.work(),
                observed.report())) {
            rebuild.list(observed.overlap(), observed.work());
        }
        return ExitCode.DONE;
    }

    private int write(StoppedJob stopped, List<Table> tables) throws Exception {
        StateFolder folder = stopped.folder();
        try (Rebuild rebuild = new Rebuild(
                stopped.flink()::environment,
                stopped.job(),
                tables,
                stopped.state(),
                "file://" + folder.work(),
                stopped.report())) {
            stopped.write("rebuild", () -> rebuild.write(stopped.mayBeRunning(), folder::adopt));
            terminal.message("The next run goes on from the rebuilt state.");
        }
        return ExitCode.DONE;
    }
}
