package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.ColumnOption;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.PrintOptions;
import dev.retcon.cli.options.TableOption;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.local.Broker;
import dev.retcon.local.HeldState;
import dev.retcon.local.StateFolder;
import dev.retcon.mend.repair.SavedRun;
import dev.retcon.read.KeySearch;
import dev.retcon.read.explain.Explanation;
import dev.retcon.read.explain.StateSearch;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.SystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(description = "List a key's changes, where each came from, and what came of it.")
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

    @Mixin
    private FromOption from = new FromOption();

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
        Explanation explanation = Broker.use(job, terminal::message, reachable -> explain(reachable, table, key));
        options.print(column.listing(table, explanation, options.columns()), terminal);
        return ExitCode.DONE;
    }

    private Explanation explain(Job job, Table table, Key key) {
        String savepoint = from.savepoint();
        if (savepoint != null) {
            SavedRun saved = new SavedRun(StateFolder.savepoint(savepoint));
            return StateSearch.explain(
                    job, table, key, saved, SystemUtils.getJavaIoTmpDir().toPath());
        }
        if (HeldState.isHere(job, Commits.readStable(job))) {
            try (HeldState held = HeldState.open(job, terminal::message)) {
                Optional<SavedRun> saved = held.holdNewest().map(SavedRun::new).filter(SavedRun::hasReadableKeys);
                if (saved.isPresent()) {
                    return StateSearch.explain(job, table, key, saved.get(), held.work());
                }
            }
        }
        return KeySearch.explain(job, table, key, terminal::progress);
    }
}
