package dev.retcon.state.savepoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.state.RawTimeline;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle.HandleAndLocalPath;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** One subtask's RocksDB, opened read-only from the files of a checkpoint or a native savepoint. */
final class RocksFiles implements AutoCloseable {
    /** Without a limit, RocksDB opens every file at once, and a look-up needs only a few. */
    private static final int OPEN_FILES = 64;

    private final List<ColumnFamilyHandle> families = new ArrayList<>();
    private final DBOptions options;
    private final ColumnFamilyOptions familyOptions;
    private final RocksDB database;

    /** @param folder an empty one, which gets the files under RocksDB's names for them */
    RocksFiles(IncrementalRemoteKeyedStateHandle handle, Path folder) throws IOException {
        for (List<HandleAndLocalPath> files : List.of(handle.getSharedState(), handle.getPrivateState())) {
            for (HandleAndLocalPath file : files) {
                place(file.getHandle(), folder.resolve(file.getLocalPath()));
            }
        }
        RocksDB.loadLibrary();
        options = new DBOptions().setMaxOpenFiles(OPEN_FILES).setSkipStatsUpdateOnDbOpen(true);
        familyOptions = new ColumnFamilyOptions();
        try (Options plain = new Options()) {
            List<ColumnFamilyDescriptor> all = RocksDB.listColumnFamilies(plain, folder.toString()).stream()
                    .map(name -> new ColumnFamilyDescriptor(name, familyOptions))
                    .toList();
            database = RocksDB.openReadOnly(options, folder.toString(), all, families);
        } catch (RocksDBException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Adds the entries whose keys start with the prefix. */
    void read(byte[] prefix, RawTimeline timeline) throws IOException {
        try {
            for (ColumnFamilyHandle family : families) {
                String state = new String(family.getName(), UTF_8);
                if (RawTimeline.STATES.contains(state)) {
                    try (RocksIterator entries = database.newIterator(family)) {
                        for (entries.seek(prefix);
                                entries.isValid() && SavedKeys.startsWith(entries.key(), prefix);
                                entries.next()) {
                            timeline.add(state, entries.key(), entries.value());
                        }
                        // A file that cannot be read only ends the iteration, as if there were no more entries.
                        entries.status();
                    }
                }
            }
        } catch (RocksDBException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        families.forEach(ColumnFamilyHandle::close);
        database.close();
        familyOptions.close();
        options.close();
    }

    /** A local file is linked. One that lies inside the metadata, or on another file system, is copied. */
    private static void place(StreamStateHandle file, Path target) throws IOException {
        Optional<org.apache.flink.core.fs.Path> path = file.maybeGetPath();
        if (path.isPresent() && !path.get().getFileSystem().isDistributedFS()) {
            Files.createSymbolicLink(target, Path.of(path.get().getPath()));
        } else {
            try (InputStream in = file.openInputStream()) {
                Files.copy(in, target);
            }
        }
    }
}
