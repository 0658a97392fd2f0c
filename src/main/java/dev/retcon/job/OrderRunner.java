package dev.retcon.job;

import dev.retcon.engine.StandingOrders;
import dev.retcon.engine.Sweep;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.Visit;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.client.Notices;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.connector.Fetched;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.output.OutputRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;
import org.jspecify.annotations.Nullable;

/**
 * Carries the orders out in one subtask, and reports how far it is. It runs the {@link Sweep} in slices between the task's
 * other work, so that checkpoints go on and live changes get through.
 */
final class OrderRunner implements AutoCloseable {
    private static final long SLICE_NANOS = 50_000_000;
    private static final long PAUSE_MILLIS = 5;
    private static final long KEYS_BETWEEN_NOTICES = 500_000;

    private final Submission submission;
    private final StandingOrders orders;
    private final StateCompactor compactor;
    private final TaskInfo task;
    private final ProcessingTimeService clock;
    private final Consumer<Visit> visitor;
    private final Sweep sweep;
    private long read = -1;
    private @Nullable OrderProgress reported;

    OrderRunner(
            Submission submission,
            StandingOrders orders,
            StateCompactor compactor,
            TaskInfo task,
            Supplier<Stream<TableKey>> keys,
            ProcessingTimeService clock,
            Consumer<Visit> visitor) {
        this.submission = submission;
        this.orders = orders;
        this.compactor = compactor;
        this.task = task;
        this.clock = clock;
        this.visitor = visitor;
        sweep = new Sweep(orders, keys, visitor);
    }

    /**
     * Must be called before the first change is applied, so that changes meet the orders that were given before the
     * start.
     */
    void catchUp() {
        orders.catchUp(this::visitIfOwn);
    }

    void take(Fetched fetched) {
        read = fetched.nextOffset();
        InputRecord record = fetched.record();
        try {
            Order order = record == null ? null : OrderLog.parse(record);
            if (order != null) {
                orders.take(new OrderHistory.Entry(read - 1, order), this::visitIfOwn);
                compactor.take(order);
            }
        } catch (Refusal ofANewerRelease) {
            throw new SuppressRestartsException(ofANewerRelease);
        }
    }

    /** Is called before each barrier. Returns the records for the commits topic, if there is news. */
    List<OutputRecord> settle() {
        sweepIfDue();
        OrderProgress progress = new OrderProgress(
                submission.id(),
                task.getNumberOfParallelSubtasks(),
                read,
                orders.unfinished(),
                orders.editing(),
                sweep.isUnderWay(),
                sweep.swept());
        if (read < 0) {
            return List.of();
        }
        List<OutputRecord> records = new ArrayList<>(compactor.settle(progress));
        if (!progress.equals(reported)) {
            reported = progress;
            records.add(CommitRecords.of(
                    submission.job(), CommitRecords.ordersKey(task.getIndexOfThisSubtask()), progress));
        }
        return records;
    }

    @Override
    public void close() {
        sweep.close();
    }

    private void visitIfOwn(Visit visit) {
        int owner = KeyGroupRangeAssignment.assignKeyToParallelOperator(
                new TableKey(visit.table(), visit.key()).text(),
                task.getMaxNumberOfParallelSubtasks(),
                task.getNumberOfParallelSubtasks());
        if (owner == task.getIndexOfThisSubtask()) {
            visitor.accept(visit);
        }
    }

    private void sweepIfDue() {
        if (sweep.startIfDue()) {
            goOnSoon();
        }
    }

    private void goOnSoon() {
        var unused = clock.registerTimer(clock.getCurrentProcessingTime() + PAUSE_MILLIS, time -> slice());
    }

    private void slice() {
        long start = System.nanoTime();
        while (sweep.step()) {
            if (sweep.swept() % KEYS_BETWEEN_NOTICES == 0) {
                Notices.tell((orders.editing().isEmpty() ? "An order" : "An edit") + " is going through all keys: "
                        + sweep.swept() + " so far in one subtask.");
            }
            if (System.nanoTime() - start > SLICE_NANOS) {
                goOnSoon();
                return;
            }
        }
        sweepIfDue();
    }
}
