package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.TableOption;
import dev.retcon.cli.options.ViewOptions;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.local.Broker;
import dev.retcon.read.CommittedRows;
import dev.retcon.read.Listing;
import dev.retcon.read.Query;
import dev.retcon.read.View;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "Print a table from the committed outputs: by default its history.", sortOptions = false)
final class ShowCommand implements Callable<Integer> {
    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Mixin
    private TableOption tableName = new TableOption();

    @Mixin
    private ViewOptions view = new ViewOptions();

    private final Terminal terminal;

    ShowCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = jobFile.read();
        List<Table> tables = tableName.candidates(job);
        if (view.view() == View.REJECTED) {
            view.print(read(job, rows -> rows.rejected(tables)), terminal);
        } else {
            Table table = TableOption.only(tables);
            Query query = view.query(table, Instant.now());
            view.print(read(job, rows -> rows.of(table, query)), terminal);
        }
        return ExitCode.DONE;
    }

    /** An embedded broker is let go before printing, which may wait on a pager for as long as its user likes. */
    private Listing read(Job job, Function<CommittedRows, Listing> reader) {
        Broker.requireUsed(job);
        return Broker.use(
                job, terminal::message, reachable -> reader.apply(new CommittedRows(reachable, terminal::progress)));
    }
}
