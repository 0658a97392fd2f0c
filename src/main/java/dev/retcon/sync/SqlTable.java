package dev.retcon.sync;

import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.output.OutputColumns;
import dev.retcon.output.TimeText;
import dev.retcon.read.Validity;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * {@code TABLE_history} or {@code TABLE_current}, as the job file wants it.
 *
 * @param source the output that feeds it; current rows can be picked from a history
 */
record SqlTable(String schema, Table table, Output.Rows rows, Output source, List<SqlColumn> columns) {
    /** The tables to keep, the history first. Only upsert outputs feed them, because a retract log may have expired. */
    static List<SqlTable> of(String schema, Table table) {
        Optional<Output> history = upserts(table, Output.Rows.HISTORY);
        Optional<Output> current =
                upserts(table, Output.Rows.CURRENT).or(() -> history.filter(any -> new Validity(table).tellsCurrent()));
        List<SqlTable> tables = new ArrayList<>();
        history.ifPresent(output -> tables.add(of(schema, table, Output.Rows.HISTORY, output)));
        current.ifPresent(output -> tables.add(of(schema, table, Output.Rows.CURRENT, output)));
        return tables;
    }

    private static SqlTable of(String schema, Table table, Output.Rows rows, Output source) {
        List<String> identity = table.identity(rows);
        List<SqlColumn> columns = new ArrayList<>();
        OutputColumns.of(table, rows, Output.Style.UPSERT)
                .forEach((field, type) ->
                        columns.add(new SqlColumn(field, type.kind(), identity.contains(field), "c" + columns.size())));
        return new SqlTable(schema, table, rows, source, columns);
    }

    private static Optional<Output> upserts(Table table, Output.Rows rows) {
        return table.outputs().stream()
                .filter(output -> output.rows() == rows && output.style() == Output.Style.UPSERT)
                .findFirst();
    }

    /** The name before it is shortened to PostgreSQL's limit. */
    String wholeName() {
        return table.name() + "_" + rows.name().toLowerCase(Locale.ROOT);
    }

    String name() {
        return SqlText.name(wholeName());
    }

    String quoted() {
        return SqlText.quoted(schema) + "." + SqlText.quoted(name());
    }

    boolean isDerived() {
        return rows != source.rows();
    }

    /** The primary key. */
    List<SqlColumn> identity() {
        return columns.stream().filter(SqlColumn::identifies).toList();
    }

    List<SqlColumn> key() {
        return columns.subList(0, table.key().size());
    }

    /** Empty where the table leaves it out. */
    Optional<SqlColumn> own(OwnColumn own) {
        return columns.stream()
                .filter(column -> rows == Output.Rows.HISTORY
                        && column.field().equals(table.names().get(own)))
                .findFirst();
    }

    /** A condition on the history row that is called {@code t}. */
    String isOpen() {
        String openEnd = table.openEnd() == null
                ? " IS NULL"
                : " = '" + TimeText.of(table.timeType(), table.openEnd()).text() + "'";
        return own(OwnColumn.IS_CURRENT)
                .map(column -> "t." + column.quoted())
                .or(() -> own(OwnColumn.VALID_TO).map(column -> "t." + column.quoted() + openEnd))
                .orElse("false");
    }

    /** Whether a row {@code t} of the table and a row {@code s} of its stage agree in these columns. */
    static String same(List<SqlColumn> columns) {
        return columns.stream()
                .map(column -> "t." + column.quoted() + " = " + column.cast())
                .collect(Collectors.joining(" AND "));
    }

    static String list(List<SqlColumn> columns, Function<SqlColumn, String> spelling) {
        return columns.stream().map(spelling).collect(Collectors.joining(", "));
    }

    @Override
    public String toString() {
        return schema + "." + name();
    }
}
