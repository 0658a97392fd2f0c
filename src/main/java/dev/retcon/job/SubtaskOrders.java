package dev.retcon.job;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.Standing;
import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.timeline.ends.CloseRecord;
import dev.retcon.job.commit.SavedEditions;
import dev.retcon.job.settings.EarlierTables;
import dev.retcon.job.settings.TableSettings;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.state.CloseFormat;
import dev.retcon.state.Documents;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.util.function.SerializableSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A subtask's {@link StandingOrders}, and their place in its checkpoints. The operator and its function share it.
 *
 * <p>A checkpoint holds the closes, each table's editions, and how far each table is with the orders. It holds no
 * order: each start reads those from their topic, so that a checkpoint does not grow with the job's age.
 */
@SuppressWarnings("NullAway.Init") // The transient fields are set in restore().
final class SubtaskOrders implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Submission submission;
    private final SerializableSupplier<OrderHistory> history;

    private transient StandingOrders standing;
    private transient ListState<byte[]> standings;
    private transient ListState<byte[]> closes;
    private transient ListState<byte[]> savedEditions;
    private transient SavedEditions editions;
    private transient List<byte[]> arrived;
    private transient long closesStoredAt;

    /** @param tables null in format 2. Such a state, like a rebuilt one, meets every order once more */
    private record Saved(@Nullable Map<String, Standing> tables) {}

    SubtaskOrders(Submission submission, SerializableSupplier<OrderHistory> history) {
        this.submission = submission;
        this.history = history;
    }

    static SubtaskOrders of(Submission submission) {
        Job job = submission.job();
        return new SubtaskOrders(submission, () -> BrokerFaults.inJob(job.kafka(), () -> OrderLog.read(job)));
    }

    /** What the parts of all subtasks say together, by table. */
    private static Map<String, Standing> join(Iterable<byte[]> parts) {
        Map<String, Standing> tables = new HashMap<>();
        for (byte[] json : parts) {
            Map<String, Standing> part = Documents.read(json, Saved.class).tables();
            Objects.requireNonNullElse(part, Map.<String, Standing>of())
                    .forEach((table, own) -> tables.merge(table, own, Standing::and));
        }
        return tables;
    }

    StandingOrders standing() {
        return standing;
    }

    EarlierTables earlier(Table table) {
        return editions.of(table.name()).tables(table);
    }

    void restore(OperatorStateStore store, boolean hasState) throws Exception {
        standings = store.getUnionListState(Uids.standings());
        closes = store.getUnionListState(Uids.closes());
        standing = new StandingOrders(submission.job().rules(), TopicFacts.ids(submission.topics()));
        arrived = new ArrayList<>();
        closesStoredAt = -1;
        closes.get().forEach(arrived::add);
        admitCloses();
        Map<String, Standing> saved = join(standings.get());
        if (hasState && saved.isEmpty()) {
            submission.job().tables().forEach(table -> saved.put(table.name(), Standing.UNKNOWN));
        }
        standing.resume(saved, history.get());
        savedEditions = store.getUnionListState(Uids.editions());
        editions = (hasState
                        ? submission.baseline().update(SavedEditions.join(savedEditions.get()))
                        : SavedEditions.NONE)
                .editedTo(submission.job().tables().stream()
                        .collect(Collectors.toMap(
                                Table::name, table -> TableSettings.record(table, submission.topics()))));
        for (Table table : submission.job().tables()) {
            EarlierTables earlier = earlier(table);
            standing.edit(table.name(), earlier.rules(), earlier.present());
        }
    }

    /** All subtasks know the same closes at a barrier, so only the first stores them. */
    void snapshot(boolean first) throws Exception {
        standings.update(List.of(Documents.write(new Saved(standing.standings()))));
        savedEditions.update(List.of(Documents.write(editions.settled(standing::hasSwept))));
        if (closesStoredAt != standing.closeRecordsChanged()) {
            closesStoredAt = standing.closeRecordsChanged();
            closes.update(first ? List.of(CloseFormat.write(standing.closeRecords())) : List.of());
        }
    }

    /**
     * A decoder broadcasts such records at once, while it may still hold back the rows that came ahead of them. So they
     * wait for {@link #admitCloses}.
     *
     * @param records as {@link CloseFormat} has them
     */
    void receiveCloses(byte[] records) {
        arrived.add(records);
    }

    /** Is called at a barrier, by which all rows have arrived that were read before it. */
    void admitCloses() {
        Map<String, List<CloseRecord>> byTable = new HashMap<>();
        for (byte[] records : arrived) {
            CloseFormat.read(records)
                    .forEach((table, more) -> byTable.computeIfAbsent(table, first -> new ArrayList<>())
                            .addAll(more));
        }
        arrived.clear();
        byTable.forEach(standing::add);
    }
}
