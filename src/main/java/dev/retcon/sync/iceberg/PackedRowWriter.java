package dev.retcon.sync.iceberg;

import dev.retcon.sync.iceberg.PackedRow.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.parquet.TripleWriter;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;

/** Hands the values of packed rows straight to Parquet's columns. Only those of a rare type go through Iceberg's own writer. */
final class PackedRowWriter implements ParquetValueWriter<PackedRow> {
    private final MessageType file;
    private final List<Types.NestedField> fields;
    private final RowLayout layout;
    private final List<OtherColumn> others = new ArrayList<>();
    private UsualColumn[] usual = {};

    /** @param present Parquet's definition level of a value that is not null */
    private record UsualColumn(int index, Form form, int present, ColumnWriter out) {
        void write(PackedRow row) {
            if (row.isNull(index)) {
                out.writeNull(0, 0);
            } else if (form == Form.TEXT) {
                int start = row.start(index);
                // Parquet would keep the whole row for a value in its dictionary, unless it is told to copy the value.
                out.write(Binary.fromReusedByteArray(row.bytes(), start, row.end(index) - start), 0, present);
            } else if (form == Form.LONG) {
                out.write(row.number(index), 0, present);
            } else if (form == Form.DATE) {
                out.write((int) row.number(index), 0, present);
            } else {
                out.write(row.number(index) != 0, 0, present);
            }
        }
    }

    /** Iceberg writes it as a record of one column. */
    private record OtherColumn(int index, GenericRecord holder, ParquetValueWriter<StructLike> out) {
        void write(PackedRow row) {
            holder.set(
                    0,
                    row.isNull(index)
                            ? null
                            : row.other(index, holder.struct().fields().get(0).type()));
            out.write(0, holder);
        }
    }

    PackedRowWriter(RowLayout layout, Schema schema, MessageType file) {
        this.layout = layout;
        this.file = file;
        fields = schema.columns();
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField field = fields.get(i);
            if (Form.of(field.type()) == Form.OTHER) {
                Schema alone = new Schema(field);
                others.add(new OtherColumn(
                        layout.indexOf(field.name()),
                        GenericRecord.create(alone),
                        InternalWriter.createWriter(alone, new MessageType(file.getName(), file.getType(i)))));
            }
        }
    }

    /** Is called for each row group. */
    @Override
    public void setColumnStore(ColumnWriteStore store) {
        usual = IntStream.range(0, fields.size())
                .filter(i -> Form.of(fields.get(i).type()) != Form.OTHER)
                .mapToObj(i -> new UsualColumn(
                        layout.indexOf(fields.get(i).name()),
                        Form.of(fields.get(i).type()),
                        fields.get(i).isOptional() ? 1 : 0,
                        store.getColumnWriter(file.getColumnDescription(new String[] {file.getFieldName(i)}))))
                .toArray(UsualColumn[]::new);
        others.forEach(column -> column.out.setColumnStore(store));
    }

    @Override
    public void write(int repetitionLevel, PackedRow row) {
        for (UsualColumn column : usual) {
            column.write(row);
        }
        for (OtherColumn column : others) {
            column.write(row);
        }
    }

    /** Only the writer of an enclosing value would ask for them, and a row has none. */
    @Override
    public List<TripleWriter<?>> columns() {
        return List.of();
    }

    @Override
    public Stream<FieldMetrics<?>> metrics() {
        return others.stream().flatMap(column -> column.out.metrics());
    }
}
