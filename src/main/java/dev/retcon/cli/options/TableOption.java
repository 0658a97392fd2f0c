package dev.retcon.cli.options;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --table}, which is needed only where the job has more than one. */
public final class TableOption {
    @Option(names = "--table", paramLabel = "NAME", description = "The table, where the job has more than one.")
    private @Nullable String name;

    /** The table that was named, or else all. */
    public List<Table> candidates(Job job) {
        return name == null ? job.tables() : List.of(named(job, name));
    }

    public static Table named(Job job, String wanted) {
        return job.tables().stream()
                .filter(table -> table.name().equals(wanted))
                .findFirst()
                .orElseThrow(() ->
                        new WrongCall("The job has no table '" + wanted + "'. It has: " + names(job.tables()) + "."));
    }

    public static Table only(List<Table> candidates) {
        if (candidates.size() > 1) {
            throw new WrongCall("Name a table with --table: " + names(candidates) + ".");
        }
        return candidates.get(0);
    }

    private static String names(List<Table> tables) {
        return tables.stream().map(Table::name).collect(Collectors.joining(", "));
    }
}
