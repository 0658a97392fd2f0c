package dev.retcon.job;

import dev.retcon.config.Table;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.kafka.connector.Fetched;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.KeyedPageStore;
import dev.retcon.state.StateKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.flink.runtime.execution.CancelTaskException;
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
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * Collects packs until the barrier comes, and then calls its function once for each key. So the decoders are rid of
 * their packs at once and read on while it works: the further behind the job is, the larger its batches grow, and the less each change costs. Its second input brings the orders, which {@link OrderDesk} turns into more such calls, and the records that close extracts.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in open().
final class BatchingOperator
        extends AbstractUdfStreamOperator<OutputRecord, KeyedProcessFunction<String, Batch, OutputRecord>>
        implements TwoInputStreamOperator<Either<Parcel.Changes, Parcel.Ready>, Either<Fetched, byte[]>, OutputRecord>,
                Triggerable<String, VoidNamespace> {
    private static final long serialVersionUID = 1L;

    private final Submission run;
    private final OrderBook book;
    private final Agenda agenda;
    private transient @Nullable OrderDesk orders;

    private transient Map<String, Batches> waiting;
    private transient ChangePacker packer;
    private transient Collector<OutputRecord> collector;
    private transient TimerService timers;
    private transient PageStore store;

    BatchingOperator(
            Submission run, OrderBook book, Agenda agenda, KeyedProcessFunction<String, Batch, OutputRecord> function) {
        super(function);
        this.run = run;
        this.book = book;
        this.agenda = agenda;
    }

    @Override
    public void open() throws Exception {
        super.open();
        packer = new ChangePacker();
        store = new KeyedPageStore(getRuntimeContext());
        collector = new TimestampedCollector<>(output);
        timers = new SimpleTimerService(getInternalTimerService("user-timers", VoidNamespaceSerializer.INSTANCE, this));
        waiting = new HashMap<>();
        List<String> tables = run.job().tables().stream().map(Table::name).toList();
        for (String table : tables) {
            waiting.put(
                    table, Batches.of(table, getRuntimeContext(), tables.size(), (key, pack) -> process(table, pack)));
        }
        Sweep sweep = new Sweep(book, getKeyedStateBackend(), getProcessingTimeService(), this::visit);
        orders = new OrderDesk(run, book, getRuntimeContext().getTaskInfo(), this::visit, sweep);
    }

    @Override
    public void processElement1(StreamRecord<Either<Parcel.Changes, Parcel.Ready>> element) {
        if (element.getValue().isLeft()) {
            Parcel.Changes changes = element.getValue().left();
            Objects.requireNonNull(
                            waiting.get(StateKey.parse(changes.stateKey()).table()))
                    .addAll(changes.stateKey(), changes.pack());
        } else {
            collector.collect(element.getValue().right().record());
        }
    }

    @Override
    public void processElement2(StreamRecord<Either<Fetched, byte[]>> element) {
        if (element.getValue().isLeft()) {
            Objects.requireNonNull(orders).take(element.getValue().left());
        } else {
            book.addClosings(element.getValue().right());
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
        if (orders != null) {
            orders.close();
        }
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
        // First, so that a key meets a close together with the rows that came with it.
        book.admitClosings();
        waiting.values().forEach(Batches::flush);
        Stream.of(
                        Objects.requireNonNull(orders).settle(),
                        agenda.settle(
                                getKeyedStateBackend(),
                                store,
                                timers,
                                getRuntimeContext().getTaskInfo()))
                .filter(Objects::nonNull)
                .forEach(collector::collect);
    }

    private void process(String table, byte[] pack) {
        // A flush can take many seconds, and a restart should not wait for it.
        if (Thread.currentThread().isInterrupted()) {
            throw new CancelTaskException();
        }
        packer.unpack(pack).forEach((key, changes) -> visit(new Batch(new StateKey(table, key), changes)));
    }

    private void visit(Batch batch) {
        setCurrentKey(batch.key().text());
        ThrowingRunnable.unchecked(() -> userFunction.processElement(batch, new KeyContext(null), collector))
                .run();
    }

    private final class KeyContext extends KeyedProcessFunction<String, Batch, OutputRecord>.OnTimerContext {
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
