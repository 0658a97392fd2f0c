package dev.retcon.mend.rebuild;

import dev.retcon.mend.rebuild.Piece.Role;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.fs.Path;
import org.apache.flink.state.api.output.SnapshotUtils;
import org.apache.flink.state.api.output.TaggedOperatorSubtaskState;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.InstantiationUtil;

/**
 * Runs the {@link Seeder}, and at the end of its input saves its state and emits the handles.
 *
 * <p>Flink's own {@code SavepointWriter} does this on a second thread whose failure nobody hears. Its job then hangs, or
 * ends well with a savepoint that lacks a subtask's keys.
 */
final class SavingOperator extends KeyedProcessOperator<String, Piece, Piece> implements BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final long checkpoint;
    private final String target;

    SavingOperator(Seeder seeder, long checkpoint, String target) {
        super(seeder);
        this.checkpoint = checkpoint;
        this.target = target;
    }

    @Override
    public void endInput() throws Exception {
        int subtask = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
        TaggedOperatorSubtaskState saved = SnapshotUtils.snapshot(
                checkpoint,
                this,
                subtask,
                System.currentTimeMillis(),
                CheckpointingMode.EXACTLY_ONCE,
                false,
                getContainingTask().getJobConfiguration(),
                new Path(target));
        output.collect(
                new StreamRecord<>(Piece.of(Role.SAVED, "", subtask, InstantiationUtil.serializeObject(saved.state))));
    }
}
