package dev.retcon.bench.peer;

import dev.retcon.bench.workload.AccountField;
import dev.retcon.bench.workload.Attribute;
import dev.retcon.bench.workload.Shape;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;

/**
 * How {@link FlinkSql} reads the events of one shape.
 *
 * @param declared the fields of an event
 * @param key the expression for its key
 * @param time the expression for its time
 */
record SqlEvents(String declared, String key, String time, List<Column> columns) {
    /** A column of the tables, and the expression that takes it from an event. */
    record Column(String name, DataType type, String value) {}

    static SqlEvents of(Shape shape) {
        return shape == Shape.ACCOUNT ? accounts() : customers();
    }

    /** Each column put through {@code form}, with commas between them. */
    String each(Function<Column, String> form) {
        return columns.stream().map(form).collect(Collectors.joining(", "));
    }

    private static SqlEvents customers() {
        return new SqlEvents(
                "id STRING NOT NULL, ts BIGINT, " + Attribute.each(column -> "`" + column + "` STRING"),
                "id",
                "ts",
                Shape.CUSTOMER.columns().stream()
                        .map(name -> new Column(name, DataTypes.STRING(), "`" + name + "`"))
                        .toList());
    }

    private static SqlEvents accounts() {
        String fields = AccountField.declared("ROW", field -> "`" + field.name() + "` " + typeOf(field));
        return new SqlEvents(
                "payload ROW(ChangeEventHeader ROW(recordIds ARRAY<STRING>, commitTimestamp BIGINT), " + fields + ")",
                "payload.ChangeEventHeader.recordIds[1]",
                "payload.ChangeEventHeader.commitTimestamp",
                AccountField.ALL.stream()
                        .map(field -> new Column(field.column(), typeOf(field), valueOf(field)))
                        .toList());
    }

    /** Days and moments stay text, because Flink's formatters would cost more than all the rest of a row. */
    private static DataType typeOf(AccountField field) {
        return switch (field.kind()) {
            case AMOUNT -> DataTypes.DECIMAL(16, 2);
            case COUNT -> DataTypes.BIGINT();
            case CHECKBOX -> DataTypes.BOOLEAN();
            default -> DataTypes.STRING();
        };
    }

    private static String valueOf(AccountField field) {
        String value = "payload.`" + field.path().replace(".", "`.`") + "`";
        return field.kind() == AccountField.Kind.MOMENT ? "SUBSTRING(" + value + ", 1, 23) || '000Z'" : value;
    }
}
