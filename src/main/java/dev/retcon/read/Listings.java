package dev.retcon.read;

import dev.retcon.config.Output;
import dev.retcon.config.Output.Rows;
import dev.retcon.config.Output.Style;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Refusal;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Answers one query from whichever outputs a table has. */
final class Listings {
    private final Table table;
    private final Query query;
    private final RecordSource source;
    private final ErasedValues erased;
    private final Validity validity;
    private final List<String> notes = new ArrayList<>();

    private Listings(Table table, Query query, RecordSource source, ErasedValues erased) {
        this.erased = erased;
        this.table = table;
        this.query = query;
        this.source = source;
        validity = new Validity(table);
    }

    static Listing of(Table table, Query query, RecordSource source, ErasedValues erased) {
        Listings listings = new Listings(table, query, source, erased);
        if (erased.anyPending()) {
            listings.notes.add(
                    "An erase is pending. Until the job has carried it out, its keys are shown without values.");
        }
        return switch (query.view()) {
            case HISTORY -> listings.history();
            case CURRENT -> listings.current();
            case CHANGES -> listings.changes();
            case RESTATED -> RestatedRows.of(table, query, source, erased);
            case REJECTED, EXPLANATION -> throw new IllegalArgumentException("Not among a table's outputs");
        };
    }

    private Listing history() {
        if (holding(Rows.HISTORY).isEmpty() && query.asOf() == null) {
            notes.add("The table " + table.name() + " has no history output, so these are its current rows.");
            return current();
        }
        List<Cells> log = List.of();
        if (query.withLog() && query.asOf() == null) {
            log = output(table, Rows.HISTORY, Style.RETRACT).map(this::logOf).orElse(log);
        }
        return listing(View.HISTORY, true, versions(), log);
    }

    private Listing current() {
        Optional<Output> output = holding(Rows.CURRENT);
        if (query.asOf() == null && output.isPresent()) {
            return listing(View.CURRENT, false, rowsOf(output.get()), List.of());
        }
        if (query.asOf() == null && !validity.tellsCurrent()) {
            throw new Refusal("The table " + table.name() + " has no current output"
                    + (query.knownAt() == null ? "" : " with style: retract") + ", and its history rows do not say"
                    + " which is current. Add an output with rows: current, and start the job again.");
        }
        List<Cells> versions = versions();
        List<Cells> valid = where(versions, i -> query.asOf() != null || validity.isCurrent(versions.get(i)));
        List<Cells> rows = new MappedList<>(valid, version -> {
            table.names().values().forEach(version.values()::remove);
            return version;
        });
        return listing(View.CURRENT, false, rows, List.of());
    }

    private Listing changes() {
        Output output = output(table, Rows.HISTORY, Style.RETRACT)
                .or(() -> output(table, Rows.CURRENT, Style.RETRACT))
                .orElseThrow(() -> lacks("--changes", "style: retract"));
        return listing(View.CHANGES, output.rows() == Rows.HISTORY, logOf(output), List.of());
    }

    private List<Cells> versions() {
        List<Cells> all = rowsOf(holding(Rows.HISTORY).orElseThrow(() -> lacks("--as-of", "rows: history")));
        if (query.asOf() == null) {
            return all;
        }
        Literal time = TimeText.of(table.timeType(), query.asOf());
        return where(all, i -> {
            Cells version = all.get(i);
            Cells next = i + 1 < all.size() && !validity.tellsEnd() ? all.get(i + 1) : null;
            Cells successor = next != null && next.get(table.key()).equals(version.get(table.key())) ? next : null;
            boolean covers = validity.covers(version, successor, time);
            if (covers && validity.mayHideDelete(version, successor)) {
                throw new Refusal("--as-of cannot tell whether a key of " + table.name() + " was deleted at that time,"
                        + " because `names` leaves valid_to out of its rows. Give valid_to a name there, and run"
                        + " rebuild --write.");
            }
            return covers;
        });
    }

    private List<Cells> rowsOf(Output output) {
        Long knownAt = query.knownAt();
        if (knownAt != null) {
            KnownHistory known = new KnownHistory(table, output.rows(), query.key(), knownAt, source);
            List<Cells> rows = known.rows(erased);
            notes.addAll(known.notes());
            return rows;
        }
        if (output.style() == Style.RETRACT) {
            notes.add("These rows are replayed from " + output.topic() + ". Any that have expired there are missing.");
        }
        OutputReader reader = new OutputReader(table, output, query.key());
        List<Cells> rows = erased.inRows(reader.rows(source), output);
        notes.addAll(reader.notes());
        return rows;
    }

    private List<Cells> logOf(Output output) {
        OutputReader reader = new OutputReader(table, output, query.key());
        List<Cells> log = reader.log(source, query.view() == View.HISTORY);
        notes.addAll(reader.notes());
        List<Cells> shown = erased.inLog(log, output, reader.sawErase());
        Long knownAt = query.knownAt();
        if (knownAt == null) {
            return shown;
        }
        // A page needs the later erases and prunes, to leave out the corrections that they cover.
        return where(shown, i -> {
            Cells record = log.get(i);
            return record.revision() <= knownAt || (query.view() == View.HISTORY && record.isNotice());
        });
    }

    /** An earlier time can be read only from a log. */
    private Optional<Output> holding(Rows rows) {
        Optional<Output> log = output(table, rows, Style.RETRACT);
        Optional<Output> upserts = output(table, rows, Style.UPSERT);
        boolean historyServes = rows == Rows.CURRENT
                && output(table, Rows.HISTORY, Style.RETRACT).isPresent();
        return query.knownAt() != null && historyServes ? log : upserts.or(() -> log);
    }

    static Optional<Output> output(Table table, Rows rows, Style style) {
        return table.outputs().stream()
                .filter(output -> output.rows() == rows && output.style() == style)
                .findFirst();
    }

    private Refusal lacks(String option, String setting) {
        return new Refusal(option + " needs an output with " + setting + ", and the table " + table.name()
                + " has none. Add one, and start the job again.");
    }

    /** The columns are those that rows of this kind always have, and any others that these rows have. */
    private Listing listing(View view, boolean ofVersions, List<Cells> rows, List<Cells> log) {
        Set<String> last = new LinkedHashSet<>();
        for (OwnColumn own : OwnColumn.values()) {
            if (ofVersions && table.names().containsKey(own)) {
                last.add(table.names().get(own));
            }
        }
        Set<String> found = new TreeSet<>(Members.NAME_ORDER);
        found.addAll(SpooledRows.columnsOf(rows));
        if (found.contains(OwnColumn.TOO_LARGE)) {
            last.add(OwnColumn.TOO_LARGE);
        }
        if (view == View.CHANGES) {
            last.addAll(OwnColumn.LOG);
        }
        found.removeAll(last);
        Set<String> columns = new LinkedHashSet<>(table.key());
        columns.addAll(table.columns().keySet());
        columns.addAll(found);
        columns.addAll(last);
        return new Listing(view, table, List.copyOf(columns), rows, log, List.copyOf(notes));
    }

    static List<Cells> where(List<Cells> rows, IntPredicate keeps) {
        Spool kept = new Spool(Spool.MEMORY_BYTES);
        IntStream.range(0, rows.size())
                .filter(keeps)
                .forEach(index -> kept.add(
                        List.of(ByteBuffer.allocate(Integer.BYTES).putInt(index).array())));
        return new MappedList<>(
                kept, index -> rows.get(ByteBuffer.wrap(index.get(0)).getInt()));
    }
}
