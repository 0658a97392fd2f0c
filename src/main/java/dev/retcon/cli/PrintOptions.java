package dev.retcon.cli;

import dev.retcon.cli.print.CsvTable;
import dev.retcon.cli.print.PrintFormat;
import dev.retcon.config.Table;
import dev.retcon.input.mapping.KeyReader;
import dev.retcon.model.Key;
import dev.retcon.model.Refusal;
import dev.retcon.query.Listing;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of every command that prints rows: whose, which columns, and how. */
final class PrintOptions {
    @Option(names = "--key", paramLabel = "VALUE", description = "Only this key. Give it once for each key column.")
    private List<String> key = new ArrayList<>();

    @Option(
            names = "--columns",
            split = ",",
            paramLabel = "NAME",
            description = "Only these columns, beside the key and Retcon's own.")
    private List<String> columns = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), jsonl, csv or html.")
    private PrintFormat format = PrintFormat.TABLE;

    @Option(names = "--raw", description = "With --format csv: values as they are, for a bulk load and no spreadsheet.")
    private boolean raw;

    void check() {
        if (raw && format != PrintFormat.CSV) {
            throw new WrongCall("--raw goes with --format csv. --format jsonl is exact as it is.");
        }
    }

    boolean hasKey() {
        return !key.isEmpty();
    }

    Key key(Table table) {
        if (key.size() != table.key().size()) {
            throw new WrongCall("Give --key once for each key column of " + table.name() + ", in this order: "
                    + String.join(", ", table.key()) + ".");
        }
        try {
            return KeyReader.parse(key, table);
        } catch (Refusal doesNotFit) {
            throw new WrongCall("--key " + doesNotFit.getMessage());
        }
    }

    List<String> columns() {
        return columns;
    }

    PrintFormat format() {
        return format;
    }

    void print(Listing listing, Terminal terminal) {
        terminal.clearProgress();
        if (raw) {
            CsvTable.printRaw(listing, terminal.out());
        } else {
            format.print(listing, terminal.out());
        }
        listing.notes().forEach(terminal::message);
        if (format == PrintFormat.TABLE && listing.rows().isEmpty()) {
            terminal.message("No rows.");
        }
    }
}
