package dev.retcon.bench.peer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.TableFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.StaticArgument;
import org.apache.flink.table.types.inference.TypeInference;
import org.apache.flink.table.types.inference.TypeStrategies;
import org.jspecify.annotations.Nullable;

/**
 * The table function of {@link FlinkSql}: sorts one key's changes, carries values forward, and emits a row for each
 * version. It works on Flink's internal types, which spares a conversion of every value in each direction.
 */
public final class SqlVersions extends TableFunction<RowData> {
    private static final long serialVersionUID = 1L;

    private final DataType change;
    private final DataType version;
    private final RowData.FieldGetter[] getters;

    SqlVersions(List<SqlEvents.Column> columns) {
        DataTypes.Field[] fields = columns.stream()
                .map(column -> DataTypes.FIELD(column.name(), column.type()))
                .toArray(DataTypes.Field[]::new);
        change = DataTypes.ROW(ArrayUtils.add(fields, DataTypes.FIELD("ts", DataTypes.BIGINT())));
        version = DataTypes.ROW(ArrayUtils.addAll(
                fields,
                DataTypes.FIELD("valid_from", DataTypes.TIMESTAMP_LTZ(3)),
                DataTypes.FIELD("valid_to", DataTypes.TIMESTAMP_LTZ(3))));
        getters = new RowData.FieldGetter[fields.length];
        Arrays.setAll(
                getters, i -> RowData.createFieldGetter(fields[i].getDataType().getLogicalType(), i));
    }

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        return TypeInference.newBuilder()
                .staticArguments(
                        StaticArgument.scalar("changes", DataTypes.ARRAY(change).toInternal(), false))
                .outputTypeStrategy(TypeStrategies.explicit(version.toInternal()))
                .build();
    }

    public void eval(ArrayData unsorted) {
        int columns = getters.length;
        List<RowData> changes = new ArrayList<>(unsorted.size());
        for (int i = 0; i < unsorted.size(); i++) {
            changes.add(unsorted.getRow(i, columns + 1));
        }
        changes.sort(Comparator.comparingLong(each -> each.getLong(columns)));
        Object[] row = new Object[columns];
        TimestampData from = null;
        for (RowData each : changes) {
            Object[] next = row.clone();
            for (int i = 0; i < columns; i++) {
                if (!each.isNullAt(i)) {
                    next[i] = getters[i].getFieldOrNull(each);
                }
            }
            if (from == null || !Arrays.equals(next, row)) {
                TimestampData time = TimestampData.fromEpochMillis(each.getLong(columns));
                emit(row, from, time);
                row = next;
                from = time;
            }
        }
        emit(row, from, null);
    }

    private void emit(Object[] row, @Nullable TimestampData from, @Nullable TimestampData to) {
        if (from != null) {
            Object[] fields = Arrays.copyOf(row, row.length + 2);
            fields[row.length] = from;
            fields[row.length + 1] = to;
            collect(GenericRowData.of(fields));
        }
    }
}
