package dev.retcon.output;

import dev.retcon.config.ColumnType;
import dev.retcon.config.ColumnType.Kind;
import dev.retcon.config.Output;
import dev.retcon.config.OwnColumn;
import dev.retcon.config.Table;
import java.util.LinkedHashMap;
import java.util.Map;

/** The columns that the values of an output can have, in order and with their types. */
public final class OutputColumns {
    private OutputColumns() {}

    /** Lists Retcon's own columns and the declared ones. A table without {@code columns} can have others too. */
    public static Map<String, ColumnType> of(Table table, Output.Rows rows, Output.Style style) {
        Map<String, ColumnType> fields = new LinkedHashMap<>();
        table.key().forEach(name -> fields.put(name, ColumnType.STRING));
        fields.putAll(table.columns());
        if (rows == Output.Rows.HISTORY) {
            for (OwnColumn column : OwnColumn.values()) {
                String name = table.names().get(column);
                if (name != null) {
                    fields.put(name, typeOf(column, table));
                }
            }
        }
        fields.put(OwnColumn.TOO_LARGE, type(Kind.BOOLEAN));
        if (style == Output.Style.RETRACT) {
            fields.putIfAbsent(table.eraseTimeColumn(), time(table));
            fields.put(OwnColumn.ACTION, ColumnType.STRING);
            fields.put(OwnColumn.IS_UPDATE, type(Kind.BOOLEAN));
            fields.put(OwnColumn.REVISION, type(Kind.LONG));
            fields.put(OwnColumn.RECORDED_AT, type(Kind.TIMESTAMP));
        }
        return fields;
    }

    static ColumnType typeOf(OwnColumn column, Table table) {
        return switch (column) {
            case VALID_FROM, VALID_TO -> time(table);
            case IS_CURRENT -> type(Kind.BOOLEAN);
            case VERSION_ID, SOURCE, END_REASON, MERGED_INTO -> ColumnType.STRING;
            case CHANGED -> type(Kind.JSON);
            case LOADED_AT -> type(Kind.TIMESTAMP);
        };
    }

    private static ColumnType time(Table table) {
        return switch (table.timeType()) {
            case TIMESTAMP -> type(Kind.TIMESTAMP);
            case DATE -> type(Kind.DATE);
            case NUMBER -> type(Kind.LONG);
        };
    }

    private static ColumnType type(Kind kind) {
        return new ColumnType(kind, null);
    }
}
