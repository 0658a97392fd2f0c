package dev.retcon.sync.iceberg.storage;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Holds a table at the version that was loaded, so that a commit fails if anyone else has committed since. Iceberg would
 * otherwise apply it on top of the other's, but a round's rows and offsets are right only for the files that it has read.
 */
public final class PinnedOperations implements TableOperations {
    private final TableOperations table;
    private TableMetadata pinned;

    public PinnedOperations(TableOperations table) {
        this.table = table;
        pinned = table.current();
    }

    @Override
    public TableMetadata current() {
        return pinned;
    }

    @Override
    public TableMetadata refresh() {
        return pinned;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
        table.commit(base, metadata);
        pinned = table.current();
    }

    @Override
    public FileIO io() {
        return table.io();
    }

    @Override
    public String metadataFileLocation(String name) {
        return table.metadataFileLocation(OwnFiles.marked(name));
    }

    @Override
    public LocationProvider locationProvider() {
        return table.locationProvider();
    }
}
