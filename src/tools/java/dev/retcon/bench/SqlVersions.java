package dev.retcon.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.DataTypeFactory;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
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
    private static final int ATTRIBUTES = Attribute.ALL.size();

    @Override
    public TypeInference getTypeInference(DataTypeFactory types) {
        String attributes = Attribute.each(column -> "`" + column + "` STRING");
        DataType change = types.createDataType("ROW<" + attributes + ", ts BIGINT>");
        DataType version =
                types.createDataType("ROW<" + attributes + ", valid_from TIMESTAMP_LTZ(3), valid_to TIMESTAMP_LTZ(3)>");
        return TypeInference.newBuilder()
                .staticArguments(
                        StaticArgument.scalar("changes", DataTypes.ARRAY(change).toInternal(), false))
                .outputTypeStrategy(TypeStrategies.explicit(version.toInternal()))
                .build();
    }

    public void eval(ArrayData unsorted) {
        List<RowData> changes = new ArrayList<>(unsorted.size());
        for (int i = 0; i < unsorted.size(); i++) {
            changes.add(unsorted.getRow(i, ATTRIBUTES + 1));
        }
        changes.sort(Comparator.comparingLong(change -> change.getLong(ATTRIBUTES)));

        StringData[] row = new StringData[ATTRIBUTES];
        TimestampData from = null;
        for (RowData change : changes) {
            StringData[] next = row.clone();
            for (int i = 0; i < ATTRIBUTES; i++) {
                if (!change.isNullAt(i)) {
                    next[i] = change.getString(i);
                }
            }
            if (from == null || !Arrays.equals(next, row)) {
                TimestampData time = TimestampData.fromEpochMillis(change.getLong(ATTRIBUTES));
                emit(row, from, time);
                row = next;
                from = time;
            }
        }
        emit(row, from, null);
    }

    private void emit(StringData[] row, @Nullable TimestampData from, @Nullable TimestampData to) {
        if (from != null) {
            Object[] fields = Arrays.copyOf(row, ATTRIBUTES + 2, Object[].class);
            fields[ATTRIBUTES] = from;
            fields[ATTRIBUTES + 1] = to;
            collect(GenericRowData.of(fields));
        }
    }
}
