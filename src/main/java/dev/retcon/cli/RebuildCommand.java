package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.LastWords;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.TableOption;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.local.Broker;
import dev.retcon.local.LocalFlink;
import dev.retcon.local.StateFolder;
import dev.retcon.rebuild.Rebuild;
import dev.retcon.repair.Report;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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

    @Option(
            names = "--from",
            paramLabel = "SAVEPOINT",
            description = "Use this savepoint or retained checkpoint instead of the state folder's.")
    private @Nullable String savepoint;

    RebuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws Exception {
        Job written = jobFile.read();
        List<Table> tables = tableName.candidates(written);
        Report report = new Report(terminal::result, terminal::message);
        try (StateFolder folder = StateFolder.lock(written, terminal::message)) {
            String from = savepoint == null ? folder.resumePoint().orElse(null) : StateFolder.savepoint(savepoint);
            try (Broker broker = Broker.open(written, terminal::message);
                    LocalFlink flink = LocalFlink.start(broker.job(), folder);
                    Rebuild rebuild = new Rebuild(
                            () -> flink.environment(flink.configuration()),
                            broker.job(),
                            tables,
                            from,
                            "file://" + folder.work(),
                            report)) {
                if (write) {
                    // The folder's lock says nothing of a job that runs elsewhere.
                    write(rebuild, folder, report, !Broker.isEmbedded(written) && (savepoint != null || from == null));
                } else {
                    rebuild.list();
                }
            }
        }
        return ExitCode.DONE;
    }

    private void write(Rebuild rebuild, StateFolder folder, Report report, boolean mayBeRunning) throws Exception {
        LastWords lastWords = new LastWords(
                terminal,
                () -> "The rebuild stopped after " + Words.count(report.differences(), "difference")
                        + ", which may not all be written. Run the same command again.");
        try (lastWords) {
            folder.forgetLastRun();
            rebuild.write(mayBeRunning, folder::adopt);
        }
        terminal.message("The next run goes on from the rebuilt state.");
    }
}
