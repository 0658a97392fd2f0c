package dev.retcon.cli.options;

import dev.retcon.cli.console.WrongCall;
import dev.retcon.config.Table;
import dev.retcon.read.ColumnChoice;
import dev.retcon.read.Listing;
import dev.retcon.read.View;
import dev.retcon.read.explain.Account;
import dev.retcon.read.explain.Explanation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --column}, which chooses between the two listings of an explanation. */
public final class ColumnOption {
    @Option(
            names = "--column",
            paramLabel = "NAME",
            description = "Explain which record gave each version its value of this column.")
    private @Nullable String column;

    public boolean isGiven() {
        return column != null;
    }

    /** @param fields those of {@code --columns} */
    public Listing listing(Table table, Explanation explanation, List<String> fields) {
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
        Account lines = column == null ? explanation.changes(fields) : explanation.origins(column);
        return new Listing(View.EXPLANATION, table, lines.columns(), lines.rows(), List.of(), lines.notes());
    }
}
