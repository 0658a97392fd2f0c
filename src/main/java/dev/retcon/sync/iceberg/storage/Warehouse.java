package dev.retcon.sync.iceberg.storage;

import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/** One namespace, in a folder or in a catalog. */
public interface Warehouse extends AutoCloseable {
    /** The property in which a table that a sync made names its job. */
    String JOB = "retcon.job";

    static boolean isMadeBySync(TableMetadata metadata) {
        return metadata.properties().containsKey(JOB);
    }

    /** A table as it is now; empty if there is none. */
    Optional<TableOperations> load(String table);

    /** Creates an unpartitioned table without rows. */
    TableOperations create(String table, Schema schema, SortOrder order, Map<String, String> properties);

    @Override
    void close();
}
