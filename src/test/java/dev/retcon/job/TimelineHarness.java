package dev.retcon.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Patch;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.job.commit.Baseline;
import dev.retcon.job.progress.WaitingChanges;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.connector.Fetched;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Tables;
import dev.retcon.state.CloseFormat;
import dev.retcon.state.Documents;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.util.AbstractStreamOperatorTestHarness;
import org.apache.flink.streaming.util.KeyedTwoInputStreamOperatorTestHarness;
import org.apache.flink.types.Either;

/** The function in its operator on RocksDB, as one subtask, with no cluster and no broker. */
final class TimelineHarness implements AutoCloseable {
    static final int KEY_GROUPS = 720;
    static final Job JOB = JobFile.parse("""
            name: j
            tables:
              t:
                key: id
                time_type: number
                names: {is_current: null, version_id: null}
                inputs: {topic: in, time: ts}
                outputs: {rows: history, style: retract}
              dated:
                key: id
                inputs: {topic: ahead, time: ts, future: wait}
                outputs: {rows: current, style: upsert}
            """, Path.of(""), Map.of());

    private final KeyedTwoInputStreamOperatorTestHarness<
                    String, Either<Parcel.Changes, Parcel.Ready>, Either<Fetched, byte[]>, OutputRecord>
            flink;
    private long orders;
    private long offset;
    private List<WaitingChanges.Count> pending = List.of();

    /** @param state of all subtasks of an earlier run
     * @param given what the orders topic holds at the start */
    TimelineHarness(int subtask, int parallelism, List<OperatorSubtaskState> state, long revisionFloor, Order... given)
            throws Exception {
        List<OrderHistory.Entry> history = IntStream.range(0, given.length)
                .mapToObj(i -> new OrderHistory.Entry(i, given[i]))
                .toList();
        orders = given.length;
        SubtaskOrders book = new SubtaskOrders(run(revisionFloor), () -> new OrderHistory(history, List.of()));
        WaitingTimers agenda = new WaitingTimers(run(revisionFloor));
        flink = new KeyedTwoInputStreamOperatorTestHarness<>(
                new BatchingOperator(
                        run(revisionFloor), book, agenda, new TimelineFunction(run(revisionFloor), book, agenda)),
                Parcel::keyOf,
                null,
                Types.STRING,
                KEY_GROUPS,
                parallelism,
                subtask);
        flink.setStateBackend(new EmbeddedRocksDBStateBackend());
        flink.setup(TypeInformation.of(OutputRecord.class).createSerializer(new SerializerConfigImpl()));
        if (!state.isEmpty()) {
            OperatorSubtaskState whole =
                    AbstractStreamOperatorTestHarness.repackageState(state.toArray(OperatorSubtaskState[]::new));
            flink.initializeState(AbstractStreamOperatorTestHarness.repartitionOperatorState(
                    whole, KEY_GROUPS, state.size(), parallelism, subtask));
        }
        flink.open();
    }

    static Submission run(long revisionFloor) {
        return new Submission(
                1,
                JOB,
                true,
                Map.of(JOB.rejectedTopic(), new TopicFacts("id", 1, 1 << 20), "in", new TopicFacts("id", 1, 0)),
                revisionFloor,
                Baseline.NONE,
                Map.of(),
                Set.of());
    }

    static TableKey key(String id) {
        return new TableKey("t", Key.of(List.of(Literal.ofText(id))));
    }

    static Change change(long offset, long time, String column, String value) {
        Position position = new Position(time, 0, List.of(), new LogPlace(new InputId("in", 0), 0, offset, 0));
        return new Change(position, Change.Kind.PARTIAL, Patch.of(Map.of(column, Literal.ofText(value))), null);
    }

    /** The records as {@link Tables#shown} has them, without their Kafka keys. */
    static List<String> shown(List<OutputRecord> records) {
        return records.stream()
                .map(record -> Tables.shown(record).split(" ", 2)[1].replaceFirst(",'_is_update':\\w+", ""))
                .toList();
    }

    void send(String id, long time, String column, String value) throws Exception {
        send(key(id), change(offset++, time, column, value));
    }

    /** To the table whose changes wait. The clock starts at 0. */
    void sendDated(String id, long millis, String plan) throws Exception {
        Position position =
                new Position(millis * 1_000, 0, List.of(), new LogPlace(new InputId("ahead", 0), 0, offset++, 0));
        send(
                new TableKey("dated", key(id).key()),
                new Change(position, Change.Kind.FULL, Patch.of(Map.of("plan", Literal.ofText(plan))), null));
    }

    private void send(TableKey key, Change change) throws Exception {
        ChangePacker.Pack pack = new ChangePacker.Pack();
        new ChangePacker().add(pack, key.key(), change);
        flink.processElement1(Either.Left(new Parcel.Changes(key.text(), pack.toBytes())), 0);
    }

    void send(OutputRecord ready) throws Exception {
        flink.processElement1(Either.Right(new Parcel.Ready("any", ready)), 0);
    }

    void send(Order order) throws Exception {
        OutputRecord record = OrderLog.recordOf(JOB, order);
        InputRecord read = new InputRecord(record.topic(), 0, orders++, 0, record.key(), record.value(), Map.of());
        flink.processElement2(Either.Left(new Fetched(0, orders, read)), 0);
    }

    /** As the source does when it takes the orders topic up. */
    void announceOrders() throws Exception {
        flink.processElement2(Either.Left(new Fetched(0, orders, null)), 0);
    }

    void send(CloseRecord closing) throws Exception {
        flink.processElement2(Either.Right(CloseFormat.write(Map.of("t", List.of(closing)))), 0);
    }

    /** Lets timers fire, such as those of a sweep. */
    void pass(long millis) throws Exception {
        flink.setProcessingTime(flink.getProcessingTime() + millis);
    }

    /** What has been emitted since the last call, but for the counts of waiting changes. */
    List<OutputRecord> emitted() {
        List<OutputRecord> records = new ArrayList<>();
        for (OutputRecord record : flink.extractOutputValues()) {
            if (record.key() != null && new String(record.key(), UTF_8).startsWith("waiting/")) {
                pending = List.copyOf(Documents.read(record.value(), WaitingChanges.class)
                        .tables()
                        .values());
            } else {
                records.add(record);
            }
        }
        flink.getOutput().clear();
        return records;
    }

    /** The last such counts that {@link #emitted} has met. */
    List<WaitingChanges.Count> pending() {
        return pending;
    }

    OperatorSubtaskState checkpoint(long id) throws Exception {
        flink.prepareSnapshotPreBarrier(id);
        return flink.snapshot(id, 0);
    }

    @Override
    public void close() throws Exception {
        flink.close();
    }
}
