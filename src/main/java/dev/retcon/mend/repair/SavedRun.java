package dev.retcon.mend.repair;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.Uids;
import dev.retcon.job.commit.Ledger;
import dev.retcon.kafka.connector.InputSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.OperatorStateHandle;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.runtime.SavepointLoader;
import org.apache.flink.util.function.FunctionWithException;

/** The small parts of a checkpoint, read without starting Flink: the ledger, and where each input stands. */
public final class SavedRun {
    /** Where Flink's source operator keeps its splits. */
    private static final ListStateDescriptor<byte[]> SPLITS =
            new ListStateDescriptor<>("SourceReaderState", BytePrimitiveArraySerializer.INSTANCE);

    private final String path;
    private final CheckpointMetadata metadata;

    public SavedRun(String path) {
        this.path = path;
        try {
            metadata = SavepointLoader.loadSavepointMetadata(path);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public long checkpoint() {
        return metadata.getCheckpointId();
    }

    public Ledger ledger() {
        List<byte[]> parts = read(Uids.MARKS, state -> state.getUnionListState(Ledger.descriptor()));
        if (parts.isEmpty()) {
            throw new Refusal("The state at " + path + " was not saved by Retcon. Name a savepoint of this job.");
        }
        return Ledger.join(parts);
    }

    /** The highest that the job had written. */
    public long revision() {
        return read(Uids.TIMELINES, state -> state.getUnionListState(Uids.revisions())).stream()
                .reduce(0L, Math::max);
    }

    public List<byte[]> closings() {
        return read(Uids.TIMELINES, state -> state.getUnionListState(Uids.closes()));
    }

    public List<byte[]> standings() {
        return read(Uids.TIMELINES, state -> state.getUnionListState(Uids.standings()));
    }

    public List<byte[]> splits(Table table, Input input) throws IOException {
        Ledger.Rebuilt rebuilt = ledger().rebuilt();
        return rebuilt == null
                ? read(Uids.source(table, input), state -> state.getListState(SPLITS))
                : InputSource.splitsAt(
                        input.topic(), rebuilt.offsets().getOrDefault(input.id().path(table.name()), Map.of()));
    }

    private <T> List<T> read(String uid, FunctionWithException<OperatorStateBackend, ListState<T>, Exception> list) {
        List<OperatorStateHandle> handles = metadata.getOperatorStates().stream()
                .filter(operator -> operator.getOperatorID()
                        .equals(OperatorIdentifier.forUid(uid).getOperatorId()))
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
            throw unreadable(e);
        }
    }

    private Refusal unreadable(Exception cause) {
        return new Refusal("Cannot read the state at " + path + ": " + cause.getMessage()
                + " Put back a copy of it, or name with --from the folder of a"
                + " savepoint or a retained checkpoint, which holds a file _metadata.");
    }
}
