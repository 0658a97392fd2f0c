package dev.retcon.kafka.connector;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.Transactions;
import dev.retcon.output.OutputRecord;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TwoPhaseCommittingStatefulSink.PrecommittingStatefulSinkWriter;
import org.apache.flink.connector.kafka.sink.internal.CheckpointTransaction;
import org.apache.flink.connector.kafka.sink.internal.TransactionOwnership;
import org.apache.kafka.common.utils.Utils;

/**
 * Wraps the connector's writer so that no transaction stays open across a restart, where it would block every reader.
 *
 * <p>On a restore the connector aborts all open transactions, except those that the writer's state lists as pending.
 * {@link StrictCommitter} commits or aborts those. So the state must never list an id that the committer does not know.
 */
final class PooledWriter implements PrecommittingStatefulSinkWriter<OutputRecord, KafkaWriterState, KafkaCommittable> {
    private final Job job;
    private final long restored;
    private final PrecommittingStatefulSinkWriter<OutputRecord, KafkaWriterState, KafkaCommittable> writer;

    PooledWriter(
            Job job, KafkaSink<OutputRecord> sink, WriterInitContext context, Collection<KafkaWriterState> states) {
        this.job = job;
        this.restored = context.getRestoredCheckpointId().orElse(0);
        if (context.getTaskInfo().getIndexOfThisSubtask() == 0) {
            Transactions.abortFormat1After(job, restored);
        }
        this.writer =
                sink.restoreWriter(context, states.stream().map(this::pooled).toList());
    }

    @Override
    public void write(OutputRecord record, Context context) throws IOException, InterruptedException {
        try {
            writer.write(record, context);
        } catch (IOException | RuntimeException e) {
            BrokerFaults.blame(job.kafka(), e);
            throw e;
        }
    }

    @Override
    public void flush(boolean endOfInput) throws IOException, InterruptedException {
        try {
            writer.flush(endOfInput);
        } catch (IOException | RuntimeException e) {
            BrokerFaults.blame(job.kafka(), e);
            throw e;
        }
    }

    @Override
    public Collection<KafkaCommittable> prepareCommit() throws IOException, InterruptedException {
        return writer.prepareCommit();
    }

    @Override
    public List<KafkaWriterState> snapshotState(long checkpointId) throws IOException {
        try {
            return writer.snapshotState(checkpointId).stream()
                    .map(this::withoutRestored)
                    .toList();
        } catch (RuntimeException e) {
            BrokerFaults.blame(job.kafka(), e);
            throw e;
        }
    }

    /**
     * Only logs a failure, such as that of a send in a transaction that is being given up. Flink ends the whole task
     * manager if a task that has failed or was cancelled throws while it closes.
     */
    @Override
    public void close() {
        Utils.closeQuietly(writer, "the writer");
    }

    /**
     * Gives state of format 1 the sink's own prefix. It has the job's bare prefix, which other jobs' ids can start with
     * too, so the connector would abort their transactions.
     */
    private KafkaWriterState pooled(KafkaWriterState state) {
        return state.getTransactionOwnership() == TransactionOwnership.EXPLICIT_BY_WRITER_STATE
                ? state
                : copy(state, Transactions.sinkPrefix(job), List.of());
    }

    /**
     * Drops the restored transactions from the pending ones. They were settled before any task ran, but after a rescale
     * that may have been in another subtask, whose committer cannot tell this writer so.
     */
    private KafkaWriterState withoutRestored(KafkaWriterState state) {
        List<CheckpointTransaction> pending = state.getPrecommittedTransactionalIds().stream()
                .filter(transaction -> transaction.getCheckpointId() > restored)
                .toList();
        return copy(state, state.getTransactionalIdPrefix(), pending);
    }

    private static KafkaWriterState copy(KafkaWriterState state, String prefix, List<CheckpointTransaction> pending) {
        return new KafkaWriterState(
                prefix,
                state.getOwnedSubtaskId(),
                state.getTotalNumberOfOwnedSubtasks(),
                state.getTransactionOwnership(),
                pending);
    }
}
