package dev.retcon.state.savepoint;

import java.io.Serializable;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.fs.Path;
import org.apache.flink.state.api.output.SnapshotUtils;
import org.apache.flink.state.api.output.TaggedOperatorSubtaskState;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.KeyedProcessOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.InstantiationUtil;

/**
 * Runs a keyed function in a batch job. At the end of its input, each subtask saves its state into a savepoint's folder,
 * and emits the handles that {@link SavepointFolder#addSaved} needs.
 *
 * <p>Flink's own {@code SavepointWriter} does this on a second thread whose failure nobody hears. Its job then hangs, or
 * ends well with a savepoint that lacks a subtask's keys.
 *
 * <p>The savepoint is canonical. A native one is quicker, but a job that claims it can then write checkpoints that cannot
 * be restored (FLINK-39964).
 */
public final class SavingOperator<T, R> extends KeyedProcessOperator<String, T, R> implements BoundedOneInput {
    private static final long serialVersionUID = 1L;

    private final long checkpoint;
    private final String target;
    private final Receipt<R> receipt;

    /** Wraps a subtask's handles as an element of the stream. */
    public interface Receipt<T> extends Serializable {
        T of(int subtask, byte[] handles);
    }

    public SavingOperator(
            KeyedProcessFunction<String, T, R> function, long checkpoint, String target, Receipt<R> receipt) {
        super(function);
        this.receipt = receipt;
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
        output.collect(new StreamRecord<>(receipt.of(subtask, InstantiationUtil.serializeObject(saved.state))));
    }
}
