package dev.retcon.job.commit;

import dev.retcon.config.Job;
import dev.retcon.job.progress.Pulse;
import dev.retcon.job.progress.RunCounts;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.SegmentRoller;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Adds a {@link Mark} to each transaction that holds anything, and keeps the {@link Ledger}.
 *
 * <p>At a start, the first subtask asks {@link Admission} whether the job may go on. Flink takes no checkpoint before it
 * has the answer, so a job that is refused commits nothing. That subtask's first transaction deletes the marks of
 * earlier attempts. It alone keeps the tables' settings, and runs the {@link SegmentRoller}.
 *
 * <p>Records for the commits topic are held back until a barrier. Otherwise another subtask could open a transaction
 * there while the first is still reading that topic. The first would wait for that transaction to end, which takes a
 * checkpoint, and the checkpoint would wait for the first.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in initializeState().
public final class MarkOperator extends AbstractStreamOperator<OutputRecord>
        implements OneInputStreamOperator<OutputRecord, OutputRecord> {
    private static final long serialVersionUID = 1L;

    private final Job job;
    private final Admission admission;
    private final long run;
    private final boolean local;

    private transient ListState<byte[]> ledger;
    private transient Map<String, Mark> marks;
    private transient Map<String, RecordedTable> tables;
    private transient List<OutputRecord> held;
    private transient @Nullable SegmentRoller roller;
    private transient String writer;
    private transient long lastBarrier;
    private transient long lastCompleted;
    private transient long nextPulse;
    private transient boolean transactionHasRecords;
    private transient long written;
    private transient long rejected;

    /**
     * @param run when the job was submitted, which names the run in its {@link RunCounts}
     * @param local whether the job keeps its state in a state folder
     */
    public MarkOperator(Job job, Admission admission, long run, boolean local) {
        this.job = job;
        this.admission = admission;
        this.run = run;
        this.local = local;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        ledger = context.getOperatorStateStore().getUnionListState(Ledger.descriptor());
        lastBarrier = context.getRestoredCheckpointId().orElse(0);
        marks = new HashMap<>();
        tables = Map.of();
        held = new ArrayList<>();
        writer = UUID.randomUUID().toString();
        if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
            Ledger restored = context.isRestored() ? Ledger.join(ledger.get()) : null;
            Admission.Admitted admitted = BrokerFaults.inJob(job.kafka(), () -> admission.admit(restored));
            tables = admitted.tables();
            held.addAll(admitted.records());
            roller = new SegmentRoller(job);
            // The settings may have changed, so even an idle job writes a mark that tells this state from the last.
            transactionHasRecords = true;
        }
    }

    @Override
    public void processElement(StreamRecord<OutputRecord> element) {
        String topic = element.getValue().topic();
        transactionHasRecords = true;
        if (topic.equals(job.commitsTopic())) {
            held.add(element.getValue());
            return;
        }
        if (topic.equals(job.rejectedTopic())) {
            rejected++;
        } else if (!topic.equals(job.ordersTopic())) {
            written++;
        }
        output.collect(element);
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        lastBarrier = checkpointId;
        mark(checkpointId);
        pulse();
    }

    /** Under {@code flink stop --drain}, nothing may be emitted after this call, so the last mark is written now. */
    @Override
    public void finish() {
        nextPulse = Long.MAX_VALUE;
        mark(lastBarrier + 1);
    }

    private void pulse() {
        long now = System.currentTimeMillis();
        if (now < nextPulse || getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() > 0) {
            return;
        }
        long shortest = Pulse.SHORTEST_INTERVAL.toMillis();
        Duration checkpoints = getRuntimeContext()
                .getJobConfiguration()
                .get(CheckpointingOptions.CHECKPOINTING_INTERVAL, job.targetLag());
        write(CommitRecords.PULSE, new Pulse(now, Math.max(shortest, checkpoints.toMillis())));
        nextPulse = now + shortest;
    }

    private void mark(long checkpointId) {
        if (!transactionHasRecords) {
            return;
        }
        transactionHasRecords = false;
        held.forEach(record -> output.collect(new StreamRecord<>(record)));
        held.clear();
        String key = freeMarkKey();
        marks.put(key, new Mark(checkpointId, UUID.randomUUID().toString()));
        write(key, marks.get(key));
        write(
                CommitRecords.countsKey(writer),
                new RunCounts(run, System.currentTimeMillis(), 0, 0, rejected, written, local, false));
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        ledger.update(List.of(Documents.write(Ledger.of(marks, tables))));
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) {
        lastCompleted = Math.max(lastCompleted, checkpointId);
    }

    @Override
    public void close() throws Exception {
        if (roller != null) {
            roller.close();
        }
        super.close();
    }

    /** A mark is only replaced once its transaction is committed, so that a later commit cannot hide a lost one. */
    private String freeMarkKey() {
        for (int slot = 0; ; slot++) {
            String key = CommitRecords.markKey(writer, slot);
            Mark mark = marks.get(key);
            if (mark == null || mark.checkpoint() <= lastCompleted) {
                return key;
            }
        }
    }

    private void write(String key, Object document) {
        output.collect(new StreamRecord<>(CommitRecords.of(job, key, document)));
    }
}
