package dev.retcon.cli;

import dev.retcon.cli.print.CsvTable;
import dev.retcon.cli.print.PrintFormat;
import dev.retcon.config.Table;
import dev.retcon.input.mapping.KeyReader;
import dev.retcon.input.mapping.Times;
import dev.retcon.model.Key;
import dev.retcon.model.Moment;
import dev.retcon.model.Refusal;
import dev.retcon.model.TimeType;
import dev.retcon.query.ColumnChoice;
import dev.retcon.query.Listing;
import dev.retcon.query.Query;
import dev.retcon.query.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code show} and {@code preview} share: which rows to print, and how. */
final class ViewOptions {
    @Option(names = "--current", description = "The current rows instead of the history.")
    private boolean current;

    @Option(names = "--changes", description = "The retract log: each row that was written or taken back.")
    private boolean changes;

    @Option(names = "--rejected", description = "The records that could not be used, and why.")
    private boolean rejected;

    @Option(names = "--key", paramLabel = "VALUE", description = "Only this key. Give it once for each key column.")
    private List<String> key = new ArrayList<>();

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "Only the versions that were valid at this time, or 'now'.")
    private @Nullable String asOf;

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

    View view() {
        if (raw && format != PrintFormat.CSV) {
            throw new WrongCall("--raw goes with --format csv. --format jsonl is exact as it is.");
        }
        if (Stream.of(current, changes, rejected).filter(given -> given).count() > 1) {
            throw new WrongCall("Give only one of --current, --changes and --rejected.");
        }
        if (asOf != null && (changes || rejected)) {
            throw new WrongCall("--as-of picks versions, so it goes with neither --changes nor --rejected.");
        }
        if (rejected && !key.isEmpty()) {
            throw new WrongCall("--key does not go with --rejected: a rejected record may have no key.");
        }
        if (changes || rejected) {
            return changes ? View.CHANGES : View.REJECTED;
        }
        return current ? View.CURRENT : View.HISTORY;
    }

    Query query(Table table, Instant now) {
        return new Query(view(), key.isEmpty() ? null : key(table), time(table, now), format == PrintFormat.HTML);
    }

    void print(Listing whole, Terminal terminal) {
        Listing listing = columns.isEmpty() ? whole : narrowed(whole);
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

    /** Where no columns are declared, only all of a table's rows tell that it lacks one. */
    private Listing narrowed(Listing listing) {
        Table table = listing.table();
        boolean complete = (table != null && !table.columns().isEmpty())
                || (key.isEmpty() && asOf == null && !current && !listing.rows().isEmpty());
        List<String> unknown = ColumnChoice.unknown(columns, listing.columns());
        if (complete && !unknown.isEmpty()) {
            throw new WrongCall("--columns: there is no column " + String.join(", ", unknown) + ". There are: "
                    + String.join(", ", listing.columns()) + ".");
        }
        return ColumnChoice.narrow(listing, columns);
    }

    private Key key(Table table) {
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

    private @Nullable Long time(Table table, Instant now) {
        if ("now".equalsIgnoreCase(asOf) && table.timeType() != TimeType.NUMBER) {
            return Moment.of(now, table.timeType(), table.inputs().get(0).timeZone())
                    .time();
        }
        try {
            return asOf == null ? null : Times.parse(asOf, table);
        } catch (Refusal noTime) {
            throw new WrongCall("--as-of: " + noTime.getMessage());
        }
    }
}
