package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.TableOption;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.local.StateFolder;
import dev.retcon.mend.rebuild.Rebuild;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Derive a stopped job's tables again from their inputs, and list or write the differences.")
final class RebuildCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Mixin
    private TableOption tableName = new TableOption();

    @Option(names = "--write", description = "Write the differences, and let the job go on from the rebuilt state.")
    private boolean write;

    @Mixin
    private FromOption from = new FromOption();

    RebuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        Job written = jobFile.read();
        List<Table> tables = tableName.candidates(written);
        return StoppedJob.open(written, from, terminal, stopped -> rebuild(stopped, tables));
    }

    private int rebuild(StoppedJob stopped, List<Table> tables) throws Exception {
        StateFolder folder = stopped.folder();
        try (Rebuild rebuild = new Rebuild(
                stopped.flink()::environment,
                stopped.job(),
                tables,
                stopped.state(),
                "file://" + folder.work(),
                stopped.report())) {
            if (write) {
                stopped.write("rebuild", () -> rebuild.write(stopped.mayBeRunning(), folder::adopt));
                terminal.message("The next run goes on from the rebuilt state.");
            } else {
                rebuild.list();
            }
        }
        return ExitCode.DONE;
    }
}
