package dev.retcon.job;

import dev.retcon.config.Table;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import dev.retcon.state.ChangePacker;
import dev.retcon.state.KeyedPageStore;
import dev.retcon.state.StateKey;
import dev.retcon.timeline.PageStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Keeps the timeline of every key of every table, and emits the corrections that each batch causes.
 *
 * <p>It only collects packs until the barrier comes. So the decoders are rid of theirs at once and read on while it
 * works: the further behind the job is, the larger its batches grow, and the less each change costs.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in initializeState() and open().
final class TimelineOperator extends AbstractStreamOperator<OutputRecord>
        implements OneInputStreamOperator<Parcel, OutputRecord> {
    private static final long serialVersionUID = 1L;

    private final Run run;
    private final long revisionFloor;

    private transient ListState<Long> lastRevisions;
    private transient Revisions revisions;
    private transient PageStore store;
    private transient ChangePacker packer;
    private transient Map<String, Batches> tables;

    TimelineOperator(Run run, long revisionFloor) {
        this.run = run;
        this.revisionFloor = revisionFloor;
    }

    /** Each subtask goes on above the revisions of all, since a rescale moves keys between them. */
    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        lastRevisions = context.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>(Uids.REVISION_STATE, LongSerializer.INSTANCE));
        long floor = revisionFloor;
        for (long revision : lastRevisions.get()) {
            floor = Math.max(floor, revision);
        }
        revisions = new Revisions(floor);
    }

    @Override
    public void open() {
        store = new KeyedPageStore(getRuntimeContext());
        packer = new ChangePacker();
        tables = new HashMap<>();
        int count = run.job().tables().size();
        for (Table table : run.job().tables()) {
            String name = table.name();
            TableProcessor processor =
                    new TableProcessor(table, revisions, run.rejectionWriter(), getMetricGroup(), this::emit);
            tables.put(name, Batches.of(name, getRuntimeContext(), count, (key, pack) -> apply(name, processor, pack)));
        }
    }

    @Override
    public void processElement(StreamRecord<Parcel> element) {
        Parcel parcel = element.getValue();
        byte[] changes = parcel.changes();
        if (changes == null) {
            emit(Objects.requireNonNull(parcel.ready()));
        } else {
            Objects.requireNonNull(tables.get(StateKey.parse(parcel.key()).table()))
                    .addAll(parcel.key(), changes);
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        tables.values().forEach(Batches::flush);
    }

    /** After {@code flink stop --drain}, nothing may be sent with the last barrier. */
    @Override
    public void finish() {
        tables.values().forEach(Batches::flush);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        lastRevisions.update(List.of(revisions.last()));
    }

    private void apply(String table, TableProcessor processor, byte[] pack) {
        // A flush can take many seconds, and a restart should not wait for it.
        if (Thread.currentThread().isInterrupted()) {
            throw new CancelTaskException();
        }
        packer.unpack(pack).forEach((key, batch) -> {
            setCurrentKey(new StateKey(table, key).text());
            processor.process(key, batch, store);
        });
    }

    private void emit(OutputRecord record) {
        output.collect(new StreamRecord<>(record));
    }
}
