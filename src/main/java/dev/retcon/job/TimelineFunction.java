package dev.retcon.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Table;
import dev.retcon.engine.TableEngine;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Rejection;
import dev.retcon.engine.timeline.Outcome;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.Paging;
import dev.retcon.engine.timeline.Timeline;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.job.progress.ReturnedKey;
import dev.retcon.job.settings.EarlierTables;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.RejectionWriter;
import dev.retcon.output.Revisions;
import dev.retcon.output.TableWriter;
import dev.retcon.state.KeyedPageStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.apache.flink.util.Collector;

/**
 * The heart of the job. For one key, it has the {@link TableEngine} put a batch of changes into the key's timeline, which
 * lies in keyed state, and emits the records that bring the outputs in line with the versions that this changed. A change
 * that is dated ahead may have to wait in that state, and a timer then brings it in.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set before they are read.
final class TimelineFunction extends KeyedProcessFunction<String, Visit, OutputRecord> implements CheckpointedFunction {
    private static final long serialVersionUID = 1L;

    private final Submission submission;
    private final SubtaskOrders orders;
    private final WaitingTimers waiting;

    private transient boolean restored;
    private transient PageStore store;
    private transient ListState<Long> lastRevisions;
    private transient Revisions revisions;
    private transient RejectionWriter rejections;
    private transient Map<String, Parts> tables;

    // These two belong to the call that is under way.
    private transient Context context;
    private transient Collector<OutputRecord> out;

    private record Parts(TableEngine engine, TableWriter writer, TableMetrics metrics) {}

    TimelineFunction(Submission submission, SubtaskOrders orders, WaitingTimers waiting) {
        this.submission = submission;
        this.orders = orders;
        this.waiting = waiting;
    }

    @Override
    public void processElement(Visit visit, Context keyContext, Collector<OutputRecord> collector) {
        context = keyContext;
        out = collector;
        Parts table = Objects.requireNonNull(tables.get(visit.table()));
        count(visit, table, table.engine().visit(visit, store, correctionsOf(visit, table)));
    }

    @Override
    public void onTimer(long due, OnTimerContext keyContext, Collector<OutputRecord> collector) {
        context = keyContext;
        out = collector;
        TableKey key = TableKey.parse(keyContext.getCurrentKey());
        Parts table = tables.get(key.table());
        if (table != null) {
            Visit visit = Visit.of(key.table(), key.key(), store.calendar().get(due));
            count(visit, table, table.engine().release(key.key(), due, store, correctionsOf(visit, table)));
        }
    }

    /** Each subtask goes on above the revisions of all, since a rescale moves keys between them. */
    @Override
    public void initializeState(FunctionInitializationContext state) throws Exception {
        lastRevisions = state.getOperatorStateStore().getUnionListState(Uids.revisions());
        long floor = submission.revisionFloor();
        for (long revision : lastRevisions.get()) {
            floor = Math.max(floor, revision);
        }
        revisions = new Revisions(floor);
        restored = state.isRestored();
        orders.restore(state.getOperatorStateStore(), restored);
    }

    @Override
    public void open(OpenContext unused) {
        long cacheBytes = HeapShare.bytes((StreamingRuntimeContext) getRuntimeContext(), 1);
        store = new KeyedPageStore(getRuntimeContext(), () -> context.getCurrentKey(), cacheBytes, restored);
        rejections = submission.rejectionWriter();
        tables = new HashMap<>();
        for (Table table : submission.job().tables()) {
            EarlierTables earlier = orders.earlier(table);
            Timeline timeline =
                    new Timeline(table.rules(), earlier.present(), Paging.DEFAULT, () -> context.timerService()
                            .currentProcessingTime());
            tables.put(
                    table.name(),
                    new Parts(
                            new TableEngine(
                                    table.name(),
                                    timeline,
                                    orders.standing(),
                                    order -> out.collect(OrderLog.recordOf(submission.job(), order))),
                            new TableWriter(table, earlier.byNumber(), revisions),
                            new TableMetrics(getRuntimeContext().getMetricGroup(), table)));
        }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext unused) throws Exception {
        lastRevisions.update(List.of(revisions.last()));
        orders.snapshot(getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0);
    }

    private Corrections correctionsOf(Visit visit, Parts table) {
        return table.writer().forKey(visit.key(), out::collect, message -> {
            table.metrics().rejected(Reason.OVER_LIMIT);
            out.collect(rejections.write(tooLarge(visit, message)));
        });
    }

    private void count(Visit visit, Parts table, Outcome outcome) {
        table.metrics().count(outcome);
        if (outcome.returned() != null) {
            out.collect(ReturnedKey.report(submission.job(), visit.table(), visit.key(), outcome.returned()));
        }
        outcome.waiting().forEach((due, more) -> waiting.note(visit.table(), due, more, context.timerService()));
    }

    /** No one record is to blame for a row that has grown, so the report points to the visit's last, or else to the orders. */
    private Rejection tooLarge(Visit visit, String message) {
        LogPlace last = visit.changes().isEmpty()
                ? new LogPlace(new InputId(submission.job().ordersTopic(), 0), 0, -1, 0)
                : visit.changes().get(visit.changes().size() - 1).position().place();
        return new Rejection(
                Reason.OVER_LIMIT,
                message,
                visit.table(),
                last,
                visit.key().json().getBytes(UTF_8),
                null);
    }
}
