package dev.retcon.sync.postgres;

import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import dev.retcon.output.TimeText;
import dev.retcon.sync.SyncTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A {@link SyncTable} in PostgreSQL's terms. */
record SqlTable(String schema, SyncTable wanted, List<SqlColumn> columns) {
    static SqlTable of(String schema, SyncTable wanted) {
        List<String> identity = wanted.identity();
        List<SqlColumn> columns = new ArrayList<>();
        wanted.columns()
                .forEach((field, type) ->
                        columns.add(new SqlColumn(field, type.kind(), identity.contains(field), "c" + columns.size())));
        return new SqlTable(schema, wanted, columns);
    }

    String name() {
        return SqlText.name(wanted.name());
    }

    String quoted() {
        return SqlText.quoted(schema) + "." + SqlText.quoted(name());
    }

    /** The primary key. */
    List<SqlColumn> identity() {
        return columns.stream().filter(SqlColumn::identifies).toList();
    }

    List<SqlColumn> key() {
        return columns.subList(0, wanted.table().key().size());
    }

    /** Empty where the table leaves it out. */
    Optional<SqlColumn> own(OwnColumn own) {
        return wanted.own(own).map(this::column);
    }

    SqlColumn column(String field) {
        return columns.stream()
                .filter(column -> column.field().equals(field))
                .findFirst()
                .orElseThrow();
    }

    /** A condition on the history row that is called {@code t}. */
    String isOpen() {
        Table table = wanted.table();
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
