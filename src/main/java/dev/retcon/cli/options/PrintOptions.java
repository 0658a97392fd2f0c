package dev.retcon.cli.options;

import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.print.CsvTable;
import dev.retcon.cli.print.PrintFormat;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.read.Listing;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that prints rows: whose, which columns, and how. */
public final class PrintOptions {
    @Mixin
    private KeyOption key = new KeyOption();

    @Option(
            names = "--columns",
            split = ",",
            paramLabel = "NAME",
            description = "Only these columns, beside the key and Retcon's own.")
    private List<String> columns = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), jsonl, csv or html.")
    private PrintFormat format = PrintFormat.TABLE;

    @Option(
            names = "--raw",
            description =
                    "With --format csv: values as they are, for a bulk load. With show --rejected: the records themselves.")
    private boolean raw;

    public void check() {
        if (raw && format != PrintFormat.CSV) {
            throw new WrongCall("--raw goes with --format csv. --format jsonl is exact as it is.");
        }
    }

    /** Whether {@code --raw} is given with nothing that shapes rows. */
    boolean isOnlyRaw() {
        return raw && format == PrintFormat.TABLE && columns.isEmpty() && !hasKey();
    }

    public boolean hasKey() {
        return key.isGiven();
    }

    public Key key(Table table) {
        return key.of(table);
    }

    public List<String> columns() {
        return columns;
    }

    public PrintFormat format() {
        return format;
    }

    public void print(Listing listing, Terminal terminal) {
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
