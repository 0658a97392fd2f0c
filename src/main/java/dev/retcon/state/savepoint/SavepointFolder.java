package dev.retcon.state.savepoint;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.state.ListStateDescriptor;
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

/** Puts a savepoint together from the state of its operators, and writes its metadata. */
public final class SavepointFolder {
    static final String METADATA = "_metadata";

    private final Path folder;
    private final long checkpoint;
    private final int maxParallelism;
    private final List<OperatorState> operators = new ArrayList<>();

    public SavepointFolder(Path folder, long checkpoint, int maxParallelism) {
        this.folder = folder;
        this.checkpoint = checkpoint;
        this.maxParallelism = maxParallelism;
    }

    /** Adds an operator whose state a {@link SavingOperator} has saved, given what each subtask emitted, in their order. */
    public void addSaved(String uid, List<byte[]> handles) throws IOException, ClassNotFoundException {
        List<OperatorSubtaskState> subtasks = new ArrayList<>();
        for (byte[] ofSubtask : handles) {
            subtasks.add(
                    InstantiationUtil.deserializeObject(ofSubtask, getClass().getClassLoader()));
        }
        add(uid, subtasks);
    }

    /** Adds an operator whose whole state is one entry of a union list. The entry is kept inside the metadata. */
    public <T> void addUnionEntry(String uid, ListStateDescriptor<T> descriptor, T entry) throws Exception {
        try (CloseableRegistry streams = new CloseableRegistry();
                OperatorStateBackend state = new DefaultOperatorStateBackendBuilder(
                                getClass().getClassLoader(), new ExecutionConfig(), false, List.of(), streams)
                        .build()) {
            state.getUnionListState(descriptor).add(entry);
            var snapshot = FutureUtils.runIfNotDoneAndGet(state.snapshot(
                    checkpoint,
                    0,
                    new MemCheckpointStreamFactory(Integer.MAX_VALUE),
                    CheckpointOptions.forCheckpointWithDefaultLocation()));
            add(
                    uid,
                    List.of(OperatorSubtaskState.builder()
                            .setManagedOperatorState(snapshot.getJobManagerOwnedSnapshot())
                            .build()));
        }
    }

    /** Writes the metadata. Until then, Flink does not take the folder for a savepoint. */
    public void complete() throws IOException {
        try (OutputStream out =
                folder.getFileSystem().create(new Path(folder, METADATA), FileSystem.WriteMode.NO_OVERWRITE)) {
            Checkpoints.storeCheckpointMetadata(new CheckpointMetadata(checkpoint, operators, List.of()), out);
        }
    }

    private void add(String uid, List<OperatorSubtaskState> subtasks) {
        OperatorState state = new OperatorState(
                null, uid, OperatorIdentifier.forUid(uid).getOperatorId(), subtasks.size(), maxParallelism);
        for (int subtask = 0; subtask < subtasks.size(); subtask++) {
            state.putState(subtask, subtasks.get(subtask));
        }
        operators.add(state);
    }
}
