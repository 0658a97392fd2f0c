package dev.retcon.mend.rebuild;

import dev.retcon.job.Uids;
import dev.retcon.job.commit.Ledger;
import dev.retcon.state.Documents;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.apache.flink.runtime.state.DefaultOperatorStateBackendBuilder;
import org.apache.flink.runtime.state.OperatorStateBackend;
import org.apache.flink.runtime.state.memory.MemCheckpointStreamFactory;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.util.InstantiationUtil;
import org.apache.flink.util.concurrent.FutureUtils;

/** Makes a savepoint of what the {@link SavingOperator}'s subtasks have saved, and of a ledger. */
final class NewSavepoint {
    private final Path folder;
    private final long checkpoint;
    private final Ledger ledger;
    private final Map<Long, byte[]> subtasks = new HashMap<>();

    NewSavepoint(Path folder, long checkpoint, Ledger ledger) {
        this.folder = folder;
        this.checkpoint = checkpoint;
        this.ledger = ledger;
    }

    SavingOperator operator(Seeder seeder) {
        return new SavingOperator(seeder, checkpoint, folder.toString());
    }

    void add(Piece saved) {
        subtasks.put(saved.offset(), saved.bytes());
    }

    /** Writes the file by which the folder counts as a savepoint. */
    void complete(int parallelism, int maxParallelism) throws Exception {
        List<OperatorSubtaskState> timelines = new ArrayList<>();
        for (long subtask = 0; subtask < parallelism; subtask++) {
            byte[] handles = Objects.requireNonNull(subtasks.get(subtask), "a subtask has not saved its state");
            timelines.add(
                    InstantiationUtil.deserializeObject(handles, getClass().getClassLoader()));
        }
        List<OperatorState> operators = List.of(
                stateOf(Uids.TIMELINES, timelines, maxParallelism),
                stateOf(Uids.MARKS, List.of(marks()), maxParallelism));
        try (OutputStream out =
                folder.getFileSystem().create(new Path(folder, "_metadata"), FileSystem.WriteMode.NO_OVERWRITE)) {
            Checkpoints.storeCheckpointMetadata(new CheckpointMetadata(checkpoint, operators, List.of()), out);
        }
    }

    private OperatorSubtaskState marks() throws Exception {
        try (CloseableRegistry streams = new CloseableRegistry();
                OperatorStateBackend state = new DefaultOperatorStateBackendBuilder(
                                getClass().getClassLoader(), new ExecutionConfig(), false, List.of(), streams)
                        .build()) {
            state.getUnionListState(Ledger.descriptor()).add(Documents.write(ledger));
            var snapshot = FutureUtils.runIfNotDoneAndGet(state.snapshot(
                    checkpoint,
                    0,
                    new MemCheckpointStreamFactory(Integer.MAX_VALUE),
                    CheckpointOptions.forCheckpointWithDefaultLocation()));
            return OperatorSubtaskState.builder()
                    .setManagedOperatorState(snapshot.getJobManagerOwnedSnapshot())
                    .build();
        }
    }

    private static OperatorState stateOf(String uid, List<OperatorSubtaskState> subtasks, int maxParallelism) {
        OperatorState state = new OperatorState(
                null, uid, OperatorIdentifier.forUid(uid).getOperatorId(), subtasks.size(), maxParallelism);
        for (int subtask = 0; subtask < subtasks.size(); subtask++) {
            state.putState(subtask, subtasks.get(subtask));
        }
        return state;
    }
}
