package dev.retcon.sync.iceberg;

import dev.retcon.engine.model.Refusal;
import dev.retcon.sync.SyncMessages;
import dev.retcon.sync.SyncTable;
import dev.retcon.sync.iceberg.storage.PinnedOperations;
import dev.retcon.sync.iceberg.storage.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** One of a sync's tables, as it was when a round began. It may not exist yet. */
final class KeptTable {

    private static final String KEY = "retcon.key";

    /**
     * A change rewrites a whole file, so files are far smaller than is usual. Small row groups bound the memory. Manifests
     * are merged in each commit, which drops the entries, and so the bounds, of the files that earlier commits removed.
     */
    private static final Map<String, String> PROPERTIES = Map.of(
            TableProperties.FORMAT_VERSION, "2",
            TableProperties.PARQUET_COMPRESSION, "zstd",
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(32L << 20),
            TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Long.toString(8L << 20),
            TableProperties.MANIFEST_MIN_MERGE_COUNT, "2",
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "10");

    private final Warehouse warehouse;
    private final SyncTable wanted;
    private final IcebergColumns columns;
    private final String job;
    private final String label;
    private @Nullable Table table;

    /** Refuses a table that this job may not write. */
    KeptTable(Warehouse warehouse, String namespace, String job, SyncTable wanted) {
        this.warehouse = warehouse;
        this.wanted = wanted;
        this.job = job;
        columns = new IcebergColumns(wanted);
        label = namespace + "." + wanted.name();
        warehouse.load(wanted.name()).ifPresent(this::adopt);
    }

    SyncTable wanted() {
        return wanted;
    }

    IcebergColumns columns() {
        return columns;
    }

    Optional<Table> table() {
        return Optional.ofNullable(table);
    }

    /** Empty for a table without a commit, and for a history or a current table whose rows another engine has changed. */
    Optional<Place> place() {
        return table().flatMap(existing -> Place.of(existing, wanted.isAudit()));
    }

    /** Whether the rows that it has can stay as they are. An audit table has no other source for them. */
    boolean hasWantedColumns() {
        return wanted.isAudit() || (table != null && columns.match(table.schema()));
    }

    Table createIfMissing() {
        if (table == null) {
            Schema schema = columns.schema();
            SortOrder.Builder order = SortOrder.builderFor(schema);
            wanted.identity().forEach(order::asc);
            Map<String, String> properties = new HashMap<>(PROPERTIES);
            properties.putAll(columns.metricsProperties());
            properties.putAll(Map.of(Warehouse.JOB, job, KEY, columns.key()));
            adopt(warehouse.create(wanted.name(), schema, order.build(), properties));
        }
        return Objects.requireNonNull(table);
    }

    List<DataFile> files() {
        List<DataFile> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                Objects.requireNonNull(table).newScan().includeColumnStats().planFiles()) {
            for (FileScanTask task : tasks) {
                if (!task.deletes().isEmpty()) {
                    throw new Refusal("Another engine has added delete files to " + label
                            + ", which `sync` does not read. Let that engine compact the table.");
                }
                files.add(task.file());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return files;
    }

    @Override
    public String toString() {
        return label;
    }

    private void adopt(TableOperations operations) {
        Map<String, String> properties = operations.current().properties();
        if (!Warehouse.isMadeBySync(operations.current())) {
            throw SyncMessages.notMadeBySync(label);
        }
        if (!job.equals(properties.get(Warehouse.JOB))) {
            throw SyncMessages.ofAnotherJob(label, properties.getOrDefault(Warehouse.JOB, ""));
        }
        if (!columns.key().equals(properties.get(KEY))) {
            throw SyncMessages.ofAnotherKey(label, properties.getOrDefault(KEY, ""));
        }
        table = new BaseTable(new PinnedOperations(operations), label);
    }
}
