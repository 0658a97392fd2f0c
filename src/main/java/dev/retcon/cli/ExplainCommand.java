package dev.retcon.cli;

import dev.retcon.cli.console.ExitCode;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.options.JobArgument;
import dev.retcon.cli.options.PrintOptions;
import dev.retcon.cli.options.TableOption;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.local.Broker;
import dev.retcon.model.Key;
import dev.retcon.model.Refusal;
import dev.retcon.query.ColumnChoice;
import dev.retcon.query.Explanation;
import dev.retcon.query.KeySearch;
import dev.retcon.query.Listing;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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
        if (Broker.isUnused(job)) {
            throw new Refusal(
                    "The job " + job.name() + " has no input yet. `retcon preview --explain` explains files.");
        }
        Explanation explanation;
        try (Broker broker = Broker.open(job, terminal::message)) {
            explanation = BrokerFaults.guard(
                    broker.job().kafka(), () -> KeySearch.explain(broker.job(), table, key, terminal::progress));
        }
        options.print(column.listing(table, explanation, options.columns()), terminal);
        return ExitCode.DONE;
    }

    /** {@code --column}, which chooses between the two listings of an explanation. */
    static final class ColumnOption {
        @Option(
                names = "--column",
                paramLabel = "NAME",
                description = "Explain which record gave each version its value of this column.")
        private @Nullable String column;

        boolean isGiven() {
            return column != null;
        }

        /** @param fields those of {@code --columns} */
        Listing listing(Table table, Explanation explanation, List<String> fields) {
            if (column != null && !fields.isEmpty()) {
                throw new WrongCall("Give only one of --column and --columns.");
            }
            Set<String> known = explanation.columns();
            List<String> unknown = ColumnChoice.unknown(column == null ? fields : List.of(column), known);
            // Where none are declared, another key may have the column.
            if (!unknown.isEmpty() && (!table.columns().isEmpty() || (column != null && !known.isEmpty()))) {
                throw new WrongCall("This key has no column " + String.join(", ", unknown) + ". It has: "
                        + String.join(", ", known) + ".");
            }
            return column == null ? explanation.changes(fields) : explanation.origins(column);
        }
    }
}
