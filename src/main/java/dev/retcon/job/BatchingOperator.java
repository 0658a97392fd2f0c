package dev.retcon.job;

import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.kafka.connector.Fetched;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.KeyedPageStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.CancelTaskException;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.SimpleTimerService;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.operators.TwoInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Either;
import org.apache.flink.util.Collector;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Collects packs until the barrier comes, and then calls its function once for each key. The decoders can thus hand over
 * their packs at once, and read on while it works. The further behind the job is, the larger its batches grow, and the
 * less each change costs.
 *
 * <p>Its second input brings the records that close extracts, and the orders, which the {@link OrderRunner} turns into
 * more such calls.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class BatchingOperator
        extends AbstractUdfStreamOperator<OutputRecord, KeyedProcessFunction<String, Visit, OutputRecord>>
        implements TwoInputStreamOperator<Either<Parcel.Changes, Parcel.Ready>, Either<Fetched, byte[]>, OutputRecord>,
                Triggerable<String, VoidNamespace> {
    private static final long serialVersionUID = 1L;

    private final Submission submission;
    private final SubtaskOrders orders;
    private final WaitingTimers dated;
    private transient @Nullable OrderRunner runner;
    private transient @Nullable StateCompactor compactor;

    private transient Map<String, Batches> waiting;
    private transient ChangePacker packer;
    private transient Collector<OutputRecord> collector;
    private transient TimerService timers;
    private transient PageStore store;

    BatchingOperator(
            Submission submission,
            SubtaskOrders orders,
            WaitingTimers dated,
            KeyedProcessFunction<String, Visit, OutputRecord> function) {
        super(function);
        this.submission = submission;
        this.orders = orders;
        this.dated = dated;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        compactor = new StateCompactor(
                submission, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask(), getKeyedStateBackend(), context);
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        Objects.requireNonNull(compactor).snapshot();
    }

    @Override
    public void open() throws Exception {
        super.open();
        packer = new ChangePacker();
        store = new KeyedPageStore(getRuntimeContext());
        collector = new TimestampedCollector<>(output);
        timers = new SimpleTimerService(getInternalTimerService("user-timers", VoidNamespaceSerializer.INSTANCE, this));
        waiting = new HashMap<>();
        List<String> tables =
                submission.job().tables().stream().map(Table::name).toList();
        for (String table : tables) {
            waiting.put(
                    table, Batches.of(table, getRuntimeContext(), tables.size(), (key, pack) -> process(table, pack)));
        }
        runner = new OrderRunner(
                submission,
                orders.standing(),
                Objects.requireNonNull(compactor),
                getRuntimeContext().getTaskInfo(),
                () -> KeyedPageStore.keys(getKeyedStateBackend()).map(TableKey::parse),
                getProcessingTimeService(),
                this::visit);
    }

    @Override
    public void processElement1(StreamRecord<Either<Parcel.Changes, Parcel.Ready>> element) {
        if (element.getValue().isLeft()) {
            Parcel.Changes changes = element.getValue().left();
            Objects.requireNonNull(
                            waiting.get(TableKey.parse(changes.stateKey()).table()))
                    .addAll(changes.stateKey(), changes.pack());
        } else {
            collector.collect(element.getValue().right().record());
        }
    }

    @Override
    public void processElement2(StreamRecord<Either<Fetched, byte[]>> element) {
        if (element.getValue().isLeft()) {
            runner().take(element.getValue().left());
        } else {
            orders.receiveCloses(element.getValue().right());
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) {
        flush();
    }

    /** After {@code flink stop --drain}, nothing may be sent with the last barrier. */
    @Override
    public void finish() throws Exception {
        flush();
        super.finish();
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(runner, compactor);
        super.close();
    }

    @Override
    public void onProcessingTime(InternalTimer<String, VoidNamespace> timer) throws Exception {
        userFunction.onTimer(timer.getTimestamp(), new KeyContext(timer.getTimestamp()), collector);
    }

    /** Never called: a change may be any amount late, so the job has no watermarks. */
    @Override
    public void onEventTime(InternalTimer<String, VoidNamespace> timer) {}

    private void flush() {
        // Closes are admitted first, so that a key meets one in the same visit as the rows of its extract.
        orders.admitCloses();
        runner().catchUp();
        waiting.values().forEach(Batches::flush);
        runner().settle().forEach(collector::collect);
        Stream.ofNullable(dated.settle(
                        getKeyedStateBackend(),
                        store,
                        timers,
                        getRuntimeContext().getTaskInfo()))
                .forEach(collector::collect);
    }

    private void process(String table, byte[] pack) {
        // A flush can take many seconds, and a restart should not wait for it.
        if (Thread.currentThread().isInterrupted()) {
            throw new CancelTaskException();
        }
        runner().catchUp();
        packer.unpack(pack, (key, changes) -> visit(Visit.of(table, key, changes)));
    }

    private OrderRunner runner() {
        return Objects.requireNonNull(runner);
    }

    private void visit(Visit visit) {
        setCurrentKey(new TableKey(visit.table(), visit.key()).text());
        ThrowingRunnable.unchecked(() -> userFunction.processElement(visit, new KeyContext(null), collector))
                .run();
    }

    private final class KeyContext extends KeyedProcessFunction<String, Visit, OutputRecord>.OnTimerContext {
        private final @Nullable Long timestamp;

        KeyContext(@Nullable Long timestamp) {
            userFunction.super();
            this.timestamp = timestamp;
        }

        @Override
        public TimeDomain timeDomain() {
            return TimeDomain.PROCESSING_TIME;
        }

        @Override
        public String getCurrentKey() {
            return (String) BatchingOperator.this.getCurrentKey();
        }

        @Override
        public @Nullable Long timestamp() {
            return timestamp;
        }

        @Override
        public TimerService timerService() {
            return timers;
        }

        @Override
        public <X> void output(OutputTag<X> tag, X value) {
            throw new UnsupportedOperationException("A side output would leave the transaction");
        }
    }
}
