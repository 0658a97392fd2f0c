package dev.retcon.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.text.Names;
import dev.retcon.output.Cells;
import dev.retcon.output.TimeText;
import dev.retcon.output.audit.KnownRow;
import dev.retcon.read.known.Restatement;
import dev.retcon.read.known.Restatements;
import dev.retcon.read.known.Statement;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists what has been changed, since some time on the clock, about the time before it. */
final class RestatedRows implements KnownHistory.Listener {
    private static final List<String> COLUMNS = List.of("from", "to", "column", "old", "new", "when", "cause");

    private final Table table;
    private final Query query;
    private final long knownAt;
    private final ErasedValues erased;
    private final Validity validity;
    private final List<String> columns;
    private final RowSorter lines = new RowSorter();

    /** Rows by key and start. The rank goes on with both writes, and a key's mark of being forgotten has no row. */
    private final RowSorter statements = new RowSorter();

    private long horizon;
    private List<Literal> key = List.of();
    private @Nullable Restatements ofKey;

    private RestatedRows(Table table, Query query, ErasedValues erased) {
        this.table = table;
        this.query = query;
        this.erased = erased;
        knownAt = Objects.requireNonNull(query.knownAt());
        validity = new Validity(table);
        columns = Stream.concat(table.key().stream(), COLUMNS.stream().map(name -> spelling(table, name)))
                .toList();
        horizon = table.timeType() == TimeType.NUMBER
                ? Long.MIN_VALUE
                : Moment.of(
                                Instant.EPOCH.plus(knownAt, ChronoUnit.MICROS),
                                table.timeType(),
                                table.inputs().get(0).timeZone())
                        .time();
    }

    static Listing of(Table table, Query query, RecordSource source, ErasedValues erased) {
        RestatedRows rows = new RestatedRows(table, query, erased);
        // Numbers say nothing of the clock. There the past ends with the highest that any key had reached.
        Key read = table.timeType() == TimeType.NUMBER ? null : query.key();
        KnownHistory history = new KnownHistory(table, Output.Rows.HISTORY, read, rows.knownAt, source);
        history.forEach(rows);
        List<String> notes = new ArrayList<>(history.notes());
        if (erased.anyPending()) {
            notes.add("An erase is pending, and its keys are left out.");
        }
        if (!rows.validity.tellsGaps()) {
            notes.add("The rows of " + table.name() + " do not say when a key was deleted, so each version counts"
                    + " until the next one starts.");
        }
        return new Listing(View.RESTATED, table, rows.columns, rows.compare(), List.of(), notes);
    }

    /** The lines about these columns, and about whole rows. */
    static List<Cells> about(List<String> names, Table table, List<Cells> lines) {
        return Listings.where(lines, i -> {
            String column = lines.get(i).get(spelling(table, "column")).text();
            return column.equals(Restatement.ROW) || names.stream().anyMatch(name -> Names.alike(column, name));
        });
    }

    @Override
    public void row(KnownRow known, @Nullable String withdrawnBy) {
        Cells row = known.row();
        if (table.timeType() == TimeType.NUMBER && known.isKnownAt(knownAt)) {
            Literal reached = Objects.requireNonNullElse(validity.to(row), validity.from(row));
            horizon = Math.max(horizon, Math.min(time(reached), Long.MAX_VALUE - 1) + 1);
        }
        if (erased.hides(known)) {
            forgot(row);
        } else if (query.key() == null || query.key().values().equals(row.get(table.key()))) {
            statements.add(
                    ranked(
                            row.get(table.key()),
                            number(time(validity.from(row))),
                            number(known.from()),
                            text(known.cause()),
                            number(Objects.requireNonNullElse(known.to(), Statement.NEVER)),
                            text(withdrawnBy)),
                    row.toString().getBytes(UTF_8));
        }
    }

    @Override
    public void forgot(Cells record) {
        Literal first = number(Long.MIN_VALUE);
        statements.add(ranked(record.get(table.key()), first, first, first, first, first), new byte[0]);
    }

    private List<Cells> compare() {
        int width = table.key().size();
        statements.drain(next -> {
            boolean isMark = next.value().length == 0;
            Restatements restatements = moveTo(next.rank().subList(0, width), isMark);
            if (!isMark) {
                restatements.add(statement(
                        Cells.parse(next.value()),
                        next.rank().subList(width + 1, next.rank().size())));
            }
        });
        if (ofKey != null) {
            ofKey.finish();
        }
        return lines.drainRows();
    }

    private Restatements moveTo(List<Literal> next, boolean forgotten) {
        if (ofKey == null || !next.equals(key)) {
            if (ofKey != null) {
                ofKey.finish();
            }
            key = next;
            ofKey = new Restatements(knownAt, horizon, forgotten, this::list);
        }
        return ofKey;
    }

    private Statement statement(Cells row, List<Literal> writes) {
        long from = time(validity.from(row));
        Literal to = validity.tellsGaps() ? validity.to(row) : null;
        row.values()
                .entrySet()
                .removeIf(cell ->
                        !validity.isValue(cell.getKey()) || cell.getValue().equals(Cells.NULL));
        return new Statement(
                from,
                to == null ? Statement.NEVER : time(to),
                row.values(),
                write(writes.get(0), writes.get(1)),
                write(writes.get(2), writes.get(3)));
    }

    private void list(Restatement found) {
        Long asOf = query.asOf();
        if (asOf != null && (asOf < found.from() || asOf >= found.to())) {
            return;
        }
        Literal from = TimeText.of(table.timeType(), found.from());
        Literal column = Literal.ofText(found.column());
        Map<String, Literal> line = new LinkedHashMap<>();
        ranked(
                        key,
                        from,
                        TimeText.of(table.timeType(), found.to()),
                        column,
                        found.before(),
                        found.after(),
                        TimeText.of(TimeType.TIMESTAMP, found.write().at()),
                        text(found.write().cause()))
                .forEach(value -> line.put(columns.get(line.size()), value));
        lines.add(ranked(key, from, column), new Cells(line).toString().getBytes(UTF_8));
    }

    private long time(Literal time) {
        return Objects.requireNonNull(TimeText.read(table.timeType(), time));
    }

    /** A key column keeps its name. */
    private static String spelling(Table table, String name) {
        return table.key().contains(name) ? spelling(table, "_" + name) : name;
    }

    private static List<Literal> ranked(List<Literal> key, Literal... rest) {
        return Stream.concat(key.stream(), Stream.of(rest)).toList();
    }

    private static Statement.Write write(Literal at, Literal cause) {
        return new Statement.Write(Long.parseLong(at.text()), cause.isText() ? cause.text() : null);
    }

    private static Literal number(long value) {
        return Literal.ofJson(Long.toString(value));
    }

    private static Literal text(@Nullable String value) {
        return value == null ? Cells.NULL : Literal.ofText(value);
    }
}
