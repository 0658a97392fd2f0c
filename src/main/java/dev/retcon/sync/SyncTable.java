package dev.retcon.sync;

import dev.retcon.config.ColumnType;
import dev.retcon.config.ColumnType.Kind;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.output.OutputColumns;
import dev.retcon.read.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * {@code TABLE_history}, {@code TABLE_current} or {@code TABLE_audit}, as the job file wants it.
 *
 * @param source the output that feeds it; current rows can be picked from a history
 */
public record SyncTable(Table table, Role role, Output source) {
    /** Which of the three it is. */
    public enum Role {
        HISTORY,
        CURRENT,
        AUDIT
    }

    /** The history and then the current table. Only upsert outputs feed them, because a retract log may have expired. */
    static List<SyncTable> of(Table table) {
        Optional<Output> history = output(table, Output.Rows.HISTORY, Output.Style.UPSERT);
        Optional<Output> current = output(table, Output.Rows.CURRENT, Output.Style.UPSERT)
                .or(() -> history.filter(any -> new Validity(table).tellsCurrent()));
        List<SyncTable> tables = new ArrayList<>();
        history.ifPresent(output -> tables.add(new SyncTable(table, Role.HISTORY, output)));
        current.ifPresent(output -> tables.add(new SyncTable(table, Role.CURRENT, output)));
        return tables;
    }

    /** Empty unless the history has a retract log, and an upsert topic to make up for that log's expired start. */
    static Optional<SyncTable> auditOf(Table table) {
        return output(table, Output.Rows.HISTORY, Output.Style.UPSERT)
                .flatMap(any -> output(table, Output.Rows.HISTORY, Output.Style.RETRACT))
                .map(log -> new SyncTable(table, Role.AUDIT, log));
    }

    static Optional<Output> output(Table table, Output.Rows rows, Output.Style style) {
        return table.outputs().stream()
                .filter(output -> output.rows() == rows && output.style() == style)
                .findFirst();
    }

    /** The name under which an audit table keeps a column's values from before it was retyped. */
    public static String nameAside(String column, Predicate<String> isTaken) {
        return Stream.iterate(1, number -> number + 1)
                .map(number -> column + "_old" + number)
                .filter(isTaken.negate())
                .findFirst()
                .orElseThrow();
    }

    public String name() {
        return table.name() + "_" + role.name().toLowerCase(Locale.ROOT);
    }

    public String topic() {
        return source.topic();
    }

    public boolean isAudit() {
        return role == Role.AUDIT;
    }

    public boolean isDerived() {
        return rows() != source.rows();
    }

    /** In order, with the key first. A table gets {@code _too_large} only once a row needs it. */
    public Map<String, ColumnType> columns() {
        Map<String, ColumnType> columns = OutputColumns.of(table, rows(), Output.Style.UPSERT);
        if (isAudit()) {
            columns.put(knownFrom(), new ColumnType(Kind.TIMESTAMP, null));
            columns.put(knownTo(), new ColumnType(Kind.TIMESTAMP, null));
            columns.put(cause(), ColumnType.STRING);
        }
        return columns;
    }

    /** The columns that tell its rows apart. */
    public List<String> identity() {
        return Stream.concat(table.identity(rows()).stream(), isAudit() ? Stream.of(knownFrom()) : Stream.empty())
                .toList();
    }

    /** Its name here; empty where the table leaves it out. */
    public Optional<String> own(OwnColumn column) {
        return Optional.ofNullable(role == Role.CURRENT ? null : table.names().get(column));
    }

    public String knownFrom() {
        return unused("known_from");
    }

    public String knownTo() {
        return unused("known_to");
    }

    String cause() {
        return unused("cause");
    }

    private Output.Rows rows() {
        return role == Role.CURRENT ? Output.Rows.CURRENT : Output.Rows.HISTORY;
    }

    /** The user's columns keep their names, so one of the audit's gives way. */
    private String unused(String name) {
        return table.columns().containsKey(name) || table.names().containsValue(name) ? unused("_" + name) : name;
    }
}
