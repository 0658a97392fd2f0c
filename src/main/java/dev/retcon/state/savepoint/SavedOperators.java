package dev.retcon.state.savepoint;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.runtime.SavepointLoader;
import org.apache.flink.util.function.FunctionWithException;

/**
 * The operator state in a savepoint or checkpoint, read in this process. Flink's {@code SavepointReader} would start a
 * job for each of these small lists.
 */
public final class SavedOperators {
    /** The state in which Flink's source operator keeps its splits. Flink does not make the name public. */
    private static final ListStateDescriptor<byte[]> SPLITS =
            new ListStateDescriptor<>("SourceReaderState", BytePrimitiveArraySerializer.INSTANCE);

    private final CheckpointMetadata metadata;

    public SavedOperators(String path) throws IOException {
        metadata = SavepointLoader.loadSavepointMetadata(path);
    }

    public long checkpoint() {
        return metadata.getCheckpointId();
    }

    /** The entries of all subtasks of an operator. It is empty if there is no such operator or state. */
    public <T> List<T> unionList(String uid, ListStateDescriptor<T> descriptor) throws IOException {
        return read(uid, state -> state.getUnionListState(descriptor));
    }

    /** The splits of all readers of a source, each as its serializer's version, its length and its bytes. */
    public List<byte[]> splits(String uid) throws IOException {
        return read(uid, state -> state.getListState(SPLITS));
    }

    /** Whether {@link #keys} knows the format. It does not know that of the heap backend's checkpoints. */
    public boolean hasReadableKeys(String uid) {
        return operators(uid).stream()
                .flatMap(operator -> keyedState(operator).stream())
                .allMatch(SavedKeys::canRead);
    }

    /** @param work a folder for working files */
    public SavedKeys keys(String uid, Path work) throws IOException {
        if (!hasReadableKeys(uid)) {
            throw new IOException("It is neither a savepoint nor a checkpoint of RocksDB.");
        }
        return new SavedKeys(operators(uid), work);
    }

    static List<KeyedStateHandle> keyedState(OperatorState operator) {
        return operator.getStates().stream()
                .flatMap(subtask -> subtask.getManagedKeyedState().stream())
                .toList();
    }

    private List<OperatorState> operators(String uid) {
        return metadata.getOperatorStates().stream()
                .filter(operator -> operator.getOperatorID()
                        .equals(OperatorIdentifier.forUid(uid).getOperatorId()))
                .toList();
    }

    private <T> List<T> read(String uid, FunctionWithException<OperatorStateBackend, ListState<T>, Exception> list)
            throws IOException {
        List<OperatorStateHandle> handles = operators(uid).stream()
                .flatMap(operator -> operator.getStates().stream())
                .flatMap(subtask -> subtask.getManagedOperatorState().stream())
                .toList();
        try (CloseableRegistry streams = new CloseableRegistry();
                OperatorStateBackend state = new DefaultOperatorStateBackendBuilder(
                                getClass().getClassLoader(), new ExecutionConfig(), false, handles, streams)
                        .build()) {
            List<T> entries = new ArrayList<>();
            list.apply(state).get().forEach(entries::add);
            return entries;
        } catch (Exception e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
