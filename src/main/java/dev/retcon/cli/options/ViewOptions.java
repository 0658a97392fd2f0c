package dev.retcon.cli.options;

import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.console.WrongCall;
import dev.retcon.cli.print.PrintFormat;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.input.mapping.Times;
import dev.retcon.read.ColumnChoice;
import dev.retcon.read.Listing;
import dev.retcon.read.Query;
import dev.retcon.read.View;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that {@code show} and {@code preview} share: which rows to print, and how. */
public final class ViewOptions {
    @Option(names = "--current", description = "The current rows instead of the history.")
    private boolean current;

    @Option(names = "--changes", description = "The retract log: each row that was written or taken back.")
    private boolean changes;

    @Option(names = "--rejected", description = "The records that could not be used, and why.")
    private boolean rejected;

    @Option(
            names = "--as-of",
            paramLabel = "TIME",
            description = "Only the versions that were valid at this time, or 'now'.")
    private @Nullable String asOf;

    @Mixin
    private PrintOptions options = new PrintOptions();

    public View view() {
        options.check();
        if (Stream.of(current, changes, rejected).filter(given -> given).count() > 1) {
            throw new WrongCall("Give only one of --current, --changes and --rejected.");
        }
        if (asOf != null && (changes || rejected)) {
            throw new WrongCall("--as-of picks versions, so it goes with neither --changes nor --rejected.");
        }
        if (rejected && options.hasKey()) {
            throw new WrongCall("--key does not go with --rejected: a rejected record may have no key.");
        }
        if (changes || rejected) {
            return changes ? View.CHANGES : View.REJECTED;
        }
        return current ? View.CURRENT : View.HISTORY;
    }

    /** Whether the rejected records themselves are wanted, and no rows about them. */
    public boolean wantsRawRejections() {
        return rejected && !current && !changes && asOf == null && options.isOnlyRaw();
    }

    public Query query(Table table, Instant now) {
        Key key = options.hasKey() ? options.key(table) : null;
        return new Query(view(), key, time(table, now), options.format() == PrintFormat.HTML);
    }

    /** For {@code preview --explain}. */
    public Query explanation(Table table) {
        if (view() != View.HISTORY || asOf != null) {
            throw new WrongCall("An explanation goes with none of --current, --changes, --rejected and --as-of.");
        }
        return new Query(View.EXPLANATION, options.key(table), null, false);
    }

    public PrintOptions printing() {
        return options;
    }

    public void print(Listing whole, Terminal terminal) {
        options.print(options.columns().isEmpty() ? whole : narrowed(whole, options.columns()), terminal);
    }

    /** Where no columns are declared, only all of a table's rows tell that it lacks one. */
    private Listing narrowed(Listing listing, List<String> columns) {
        Table table = listing.table();
        boolean complete = (table != null && !table.columns().isEmpty())
                || (!options.hasKey()
                        && asOf == null
                        && !current
                        && listing.view() != View.RESTATED
                        && !listing.rows().isEmpty());
        Collection<String> known = table != null && listing.view() == View.RESTATED
                ? table.columns().keySet()
                : listing.columns();
        List<String> unknown = ColumnChoice.unknown(columns, known);
        if (complete && !unknown.isEmpty()) {
            throw new WrongCall("--columns: there is no column " + String.join(", ", unknown) + ". There are: "
                    + String.join(", ", known) + ".");
        }
        return ColumnChoice.narrow(listing, columns);
    }

    private @Nullable Long time(Table table, Instant now) {
        if ("now".equalsIgnoreCase(asOf) && table.timeType() != TimeType.NUMBER) {
            return Moment.of(now, table.timeType(), table.inputs().get(0).timeZone())
                    .time();
        }
        String given = asOf;
        return given == null ? null : WrongCall.inOption("--as-of", () -> Times.parse(given, table));
    }
}
