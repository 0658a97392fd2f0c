package dev.retcon.sync.iceberg.storage;

import dev.retcon.engine.model.Refusal;
import dev.retcon.sync.SyncMessages;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.function.Failable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** A local folder with a folder for each table. */
public record FolderWarehouse(Path folder) implements Warehouse {
    @Override
    public Optional<TableOperations> load(String table) {
        Path location = folder.resolve(table);
        FolderOperations operations = new FolderOperations(location);
        TableMetadata metadata = operations.current();
        if (metadata == null) {
            String[] entries = Objects.requireNonNullElse(location.toFile().list(), new String[0]);
            if (Arrays.stream(entries).anyMatch(entry -> !entry.equals(FolderOperations.METADATA))) {
                throw SyncMessages.notMadeBySync(location.toString());
            }
            return Optional.empty();
        }
        // Going on would write and delete files in the original.
        if (!isSame(location, Path.of(metadata.location()))) {
            throw new Refusal("The table in " + location + " names its files by their paths in " + metadata.location()
                    + ", so it was moved or copied. Move it back, or remove it, and `sync` makes it anew.");
        }
        if (Warehouse.isMadeBySync(metadata)) {
            operations.mendHint();
        }
        return Optional.of(operations);
    }

    @Override
    public TableOperations create(String table, Schema schema, SortOrder order, Map<String, String> properties) {
        Path location = folder.resolve(table);
        FolderOperations operations = new FolderOperations(location);
        operations.commit(
                null,
                TableMetadata.newTableMetadata(
                        schema, PartitionSpec.unpartitioned(), order, location.toString(), properties));
        return operations;
    }

    @Override
    public void close() {}

    private static boolean isSame(Path one, Path other) {
        return Files.exists(other) && Failable.get(() -> Files.isSameFile(one, other));
    }
}
