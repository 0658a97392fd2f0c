package dev.retcon.sync.iceberg;

import dev.retcon.sync.iceberg.storage.OwnFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Reads and writes the data files of a table, as rows of a {@link RowLayout}. */
final class ParquetRows {
    private final Table table;
    private final RowLayout layout;
    private final MetricsConfig metrics;
    private final List<String> created = new ArrayList<>();

    ParquetRows(Table table, RowLayout layout, Map<String, String> metricsProperties) {
        this.table = table;
        this.layout = layout;
        metrics = MetricsConfig.from(metricsProperties, table.schema(), table.sortOrder());
    }

    RowLayout layout() {
        return layout;
    }

    /** A file is full at this size. */
    long targetBytes() {
        return PropertyUtil.propertyAsLong(
                table.properties(),
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    }

    void read(RowFile file, Consumer<@Nullable Object[]> out) {
        read(file, table.schema(), out);
    }

    /** Reads only the columns that tell which row it is and when it holds. */
    void skim(RowFile file, Consumer<@Nullable Object[]> out) {
        read(
                file,
                new Schema(layout.placingColumns().stream()
                        .map(table.schema()::findField)
                        .toList()),
                out);
    }

    /** The writer's rows are what {@link #view} gives. */
    DataWriter<StructLike> create(String prefix) {
        String location =
                table.locationProvider().newDataLocation(OwnFiles.marked(prefix + UUID.randomUUID() + ".parquet"));
        created.add(location);
        return Failable.get(() -> Parquet.writeData(table.io().newOutputFile(location))
                .forTable(table)
                .metricsConfig(metrics)
                .createWriterFunc((schema, type) -> InternalWriter.createWriter(schema, type))
                .build());
    }

    /** Shows rows in the order of the table's columns. Each result is valid until the next call. */
    Function<@Nullable Object[], StructLike> view() {
        int[] positions = positions(table.schema());
        GenericRecord record = GenericRecord.create(table.schema());
        return row -> {
            for (int i = 0; i < positions.length; i++) {
                record.set(i, row[positions[i]]);
            }
            return record;
        };
    }

    /** Deletes the files that it has created. */
    void discard() {
        created.forEach(table.io()::deleteFile);
        created.clear();
    }

    private void read(RowFile file, Schema columns, Consumer<@Nullable Object[]> out) {
        int[] positions = positions(columns);
        try (CloseableIterable<StructLike> records = Parquet.read(table.io().newInputFile(file.file()))
                .project(columns)
                .createReaderFunc(type -> InternalReader.create(columns, type))
                .reuseContainers()
                .build()) {
            for (StructLike record : records) {
                @Nullable Object[] row = new Object[layout.size()];
                for (int i = 0; i < positions.length; i++) {
                    row[positions[i]] = record.get(i, Object.class);
                }
                out.accept(row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private int[] positions(Schema schema) {
        return schema.columns().stream()
                .mapToInt(column -> layout.indexOf(column.name()))
                .toArray();
    }
}
