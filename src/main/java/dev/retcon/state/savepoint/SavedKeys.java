package dev.retcon.state.savepoint;

import dev.retcon.state.RawTimeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.state.CompositeKeySerializationUtils;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SavepointKeyedStateHandle;
import org.apache.flink.runtime.state.SerializedCompositeKeyBuilder;
import org.apache.flink.runtime.state.StateSerializerProvider;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.runtime.state.restore.FullSnapshotRestoreOperation;
import org.apache.flink.runtime.state.restore.KeyGroup;
import org.apache.flink.runtime.state.restore.KeyGroupEntry;
import org.apache.flink.runtime.state.restore.SavepointRestoreResult;
import org.apache.flink.runtime.state.restore.ThrowingIterator;
import org.apache.flink.util.FileUtils;
import org.apache.flink.util.StateMigrationException;

/**
 * Looks up single keys in a savepoint or checkpoint, in this process. Flink's {@code SavepointReader} would restore all
 * keys first. RocksDB's own files are opened where they lie, and of a canonical savepoint one key group is read.
 */
public final class SavedKeys implements AutoCloseable {
    private final List<OperatorState> operators;
    private final Path scratch;
    private final Map<KeyGroupRange, RocksFiles> opened = new HashMap<>();

    /** @param work gets a folder for RocksDB's files, until this is closed */
    SavedKeys(List<OperatorState> operators, Path work) throws IOException {
        this.operators = operators;
        scratch = Files.createTempDirectory(work, "retcon-keys");
    }

    static boolean canRead(KeyedStateHandle handle) {
        return handle instanceof IncrementalRemoteKeyedStateHandle || handle instanceof SavepointKeyedStateHandle;
    }

    /** It is empty for a key that the state does not have. */
    public RawTimeline timeline(String key) throws IOException {
        RawTimeline timeline = new RawTimeline();
        for (OperatorState operator : operators) {
            int group = KeyGroupRangeAssignment.assignToKeyGroup(key, operator.getMaxParallelism());
            byte[] prefix = prefix(key, group, operator.getMaxParallelism());
            for (KeyedStateHandle handle : SavedOperators.keyedState(operator)) {
                if (!handle.getKeyGroupRange().contains(group)) {
                    continue;
                }
                if (handle instanceof IncrementalRemoteKeyedStateHandle files) {
                    database(files).read(prefix, timeline);
                } else {
                    readCanonical(handle, KeyGroupRange.of(group, group), prefix, timeline);
                }
            }
        }
        return timeline;
    }

    @Override
    public void close() throws IOException {
        opened.values().forEach(RocksFiles::close);
        FileUtils.deleteDirectory(scratch.toFile());
    }

    static boolean startsWith(byte[] key, byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }

    /** What all of a key's entries start with, in either format. */
    private static byte[] prefix(String key, int group, int groups) {
        SerializedCompositeKeyBuilder<String> builder = new SerializedCompositeKeyBuilder<>(
                StringSerializer.INSTANCE,
                CompositeKeySerializationUtils.computeRequiredBytesInKeyGroupPrefix(groups),
                key.length());
        builder.setKeyAndKeyGroup(key, group);
        return builder.buildCompositeKeyNamespace(VoidNamespace.INSTANCE, VoidNamespaceSerializer.INSTANCE);
    }

    private RocksFiles database(IncrementalRemoteKeyedStateHandle handle) throws IOException {
        RocksFiles database = opened.get(handle.getKeyGroupRange());
        if (database == null) {
            database = new RocksFiles(handle, Files.createTempDirectory(scratch, "db"));
            opened.put(handle.getKeyGroupRange(), database);
        }
        return database;
    }

    private void readCanonical(KeyedStateHandle handle, KeyGroupRange group, byte[] prefix, RawTimeline timeline)
            throws IOException {
        FullSnapshotRestoreOperation<String> restore = new FullSnapshotRestoreOperation<>(
                group,
                getClass().getClassLoader(),
                List.of(Objects.requireNonNull(handle.getIntersection(group))),
                StateSerializerProvider.fromNewRegisteredSerializer(StringSerializer.INSTANCE));
        try (ThrowingIterator<SavepointRestoreResult> parts = restore.restore()) {
            SavepointRestoreResult part = parts.next();
            try (ThrowingIterator<KeyGroup> groups = part.getRestoredKeyGroups();
                    ThrowingIterator<KeyGroupEntry> entries = groups.next().getKeyGroupEntries()) {
                while (entries.hasNext()) {
                    KeyGroupEntry entry = entries.next();
                    String state = part.getStateMetaInfoSnapshots()
                            .get(entry.getKvStateId())
                            .getName();
                    if (RawTimeline.STATES.contains(state) && startsWith(entry.getKey(), prefix)) {
                        timeline.add(state, entry.getKey(), entry.getValue());
                    }
                }
            }
        } catch (StateMigrationException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
