package dev.retcon.sync.iceberg;

import dev.retcon.sync.iceberg.storage.OwnFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.PropertyUtil;

/** Reads and writes the data files of a table, as rows of a {@link RowLayout}. */
final class ParquetRows {
    private final Table table;
    private final RowLayout layout;
    private final MetricsConfig metrics;
    private final List<String> created = new CopyOnWriteArrayList<>();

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

    void read(RowFile file, Consumer<PackedRow> out) {
        read(file, table.schema(), Tag.STORED, out);
    }

    /** Reads only the columns that tell which row it is and when it holds. */
    void skim(RowFile file, Consumer<PackedRow> out) {
        read(
                file,
                new Schema(layout.placingColumns().stream()
                        .map(table.schema()::findField)
                        .toList()),
                Tag.NEIGHBOUR,
                out);
    }

    /** Starts a new file. Any thread may call it. */
    DataWriter<PackedRow> create(String prefix) {
        String location =
                table.locationProvider().newDataLocation(OwnFiles.marked(prefix + UUID.randomUUID() + ".parquet"));
        created.add(location);
        return Failable.get(() -> Parquet.writeData(table.io().newOutputFile(location))
                .forTable(table)
                .metricsConfig(metrics)
                .createWriterFunc((schema, type) -> new PackedRowWriter(layout, schema, type))
                .build());
    }

    /** Deletes the files that it has created. */
    void discard() {
        created.forEach(table.io()::deleteFile);
        created.clear();
    }

    private void read(RowFile file, Schema columns, Tag tag, Consumer<PackedRow> out) {
        // By column of the layout, its place in what is read, or -1.
        int[] places = new int[layout.size()];
        Arrays.fill(places, -1);
        for (int i = 0; i < columns.columns().size(); i++) {
            places[layout.indexOf(columns.columns().get(i).name())] = i;
        }
        PackedRow.Builder packer = new PackedRow.Builder(places.length);
        try (CloseableIterable<StructLike> records = Parquet.read(table.io().newInputFile(file.file()))
                .project(columns)
                .createReaderFunc(type -> InternalReader.create(columns, type))
                .reuseContainers()
                .build()) {
            for (StructLike record : records) {
                for (int i = 0; i < places.length; i++) {
                    packer.add(places[i] < 0 ? null : record.get(places[i], Object.class), layout.typeOf(i));
                }
                out.accept(packer.build(tag));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
