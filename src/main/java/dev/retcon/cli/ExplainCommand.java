package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.ColumnOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.PrintOptions;
import dev.retcon.cli.options.TableOption;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.local.Broker;
import dev.retcon.read.Explanation;
import dev.retcon.read.KeySearch;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "List a key's changes, where each came from, and what came of it.", sortOptions = false)
final class ExplainCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private JobArgument jobFile = new JobArgument();

    @Mixin
    private TableOption tableName = new TableOption();

    @Mixin
    private PrintOptions options = new PrintOptions();

    @Mixin
    private ColumnOption column = new ColumnOption();

    ExplainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Job job = jobFile.read();
        Table table = TableOption.only(tableName.candidates(job));
        options.check();
        Key key = options.key(table);
        Broker.requireUsed(job);
        Explanation explanation = Broker.use(
                job, terminal::message, reachable -> KeySearch.explain(reachable, table, key, terminal::progress));
        options.print(column.listing(table, explanation, options.columns()), terminal);
        return ExitCode.DONE;
    }
}
