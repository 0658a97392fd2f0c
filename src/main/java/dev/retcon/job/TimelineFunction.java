package dev.retcon.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Corrections;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.timeline.Outcome;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import dev.retcon.state.KeyedPageStore;
import dev.retcon.state.StateKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.util.Collector;

/**
 * The heart of the job. For one key, it puts a batch of changes into the key's {@link Timeline}, which lies in keyed
 * state, and emits the records that bring the outputs in line with the versions that this changed. A change that is dated
 * ahead may have to wait in that state, and a timer then brings it in.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set before they are read.
final class TimelineFunction extends KeyedProcessFunction<String, Batch, OutputRecord> implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final Submission run;

    private final OrderBook book;
    private final Agenda agenda;
    private transient PageStore store;
    private transient ListState<Long> lastRevisions;
    private transient Revisions revisions;
    private transient RejectionWriter rejections;
    private transient Map<String, Parts> tables;
    private transient Context visit;

    private record Parts(Timeline timeline, TableWriter writer, TableMetrics metrics) {}

    TimelineFunction(Submission run, OrderBook book, Agenda agenda) {
        this.agenda = agenda;
        this.run = run;
        this.book = book;
    }

    @Override
    public void processElement(Batch batch, Context context, Collector<OutputRecord> out) {
        visit = context;
        if (!batch.undos().isEmpty()) {
            update(batch, out, (timeline, corrections) -> timeline.remove(store, batch::isUndone, corrections));
        }
        List<Change> changes = book.withoutUndone(batch.key(), batch.changes());
        if (!changes.isEmpty() || !book.closes(batch.key()).due().isEmpty()) {
            update(batch, out, (timeline, corrections) -> timeline.apply(store, changes, corrections));
        }
    }

    @Override
    public void onTimer(long due, OnTimerContext context, Collector<OutputRecord> out) {
        visit = context;
        StateKey key = StateKey.parse(context.getCurrentKey());
        if (tables.containsKey(key.table())) {
            // An undo that has yet to reach the key must not see its records come and go.
            update(
                    new Batch(key, store.calendar().get(due)),
                    out,
                    (timeline, corrections) ->
                            timeline.release(store, due, changes -> book.withoutUndone(key, changes), corrections));
        }
    }

    private void update(Batch batch, Collector<OutputRecord> out, BiFunction<Timeline, Corrections, Outcome> work) {
        String name = batch.key().table();
        Parts table = Objects.requireNonNull(tables.get(name));
        Corrections corrections = table.writer().forKey(batch.key().key(), out::collect, message -> {
            table.metrics().rejected(Reason.OVER_LIMIT);
            out.collect(rejections.write(tooLarge(batch, message)));
        });
        Outcome outcome = work.apply(table.timeline().with(book.closes(batch.key())), corrections);
        table.metrics().count(outcome);
        outcome.waiting().forEach((due, more) -> agenda.note(name, due, more, visit.timerService()));
        for (Erase merged : Erase.ofMerged(name, outcome, store)) {
            out.collect(OrderLog.recordOf(run.job(), merged));
        }
    }

    /** Each subtask goes on above the revisions of all, since a rescale moves keys between them. */
    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        lastRevisions = context.getOperatorStateStore().getUnionListState(Uids.revisions());
        long floor = run.revisionFloor();
        for (long revision : lastRevisions.get()) {
            floor = Math.max(floor, revision);
        }
        revisions = new Revisions(floor);
        book.restore(context.getOperatorStateStore());
    }

    @Override
    public void open(OpenContext context) {
        long cacheBytes = HeapShare.bytes((StreamingRuntimeContext) getRuntimeContext(), 1);
        store = new KeyedPageStore(getRuntimeContext(), () -> visit.getCurrentKey(), cacheBytes);
        rejections = run.rejectionWriter();
        tables = new HashMap<>();
        for (Table table : run.job().tables()) {
            tables.put(
                    table.name(),
                    new Parts(
                            new Timeline(
                                    table.rules(), () -> visit.timerService().currentProcessingTime()),
                            new TableWriter(table, revisions),
                            new TableMetrics(getRuntimeContext().getMetricGroup(), table)));
        }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        lastRevisions.update(List.of(revisions.last()));
        book.snapshot(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0);
    }

    /** No one record is to blame for a row that has grown, so the report points to the batch's last, or else to the orders. */
    private Rejection tooLarge(Batch batch, String message) {
        LogPlace last = batch.changes().isEmpty()
                ? new LogPlace(new InputId(run.job().ordersTopic(), 0), 0, -1, 0)
                : batch.changes().get(batch.changes().size() - 1).position().place();
        return new Rejection(
                Reason.OVER_LIMIT,
                message,
                batch.key().table(),
                last,
                batch.key().key().json().getBytes(UTF_8),
                null);
    }
}
