package dev.retcon.job;

import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.Undo;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.connector.Fetched;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.StateKey;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.jspecify.annotations.Nullable;

/** Turns the orders that reach a subtask into visits to its keys, and says how far it is with them. */
final class OrderDesk implements AutoCloseable {
    private final Submission run;
    private final OrderBook book;
    private final TaskInfo task;
    private final Consumer<Batch> visitor;
    private final Sweep sweep;
    private long read = -1;
    private @Nullable OrderProgress reported;

    OrderDesk(Submission run, OrderBook book, TaskInfo task, Consumer<Batch> visitor, Sweep sweep) {
        this.run = run;
        this.book = book;
        this.task = task;
        this.visitor = visitor;
        this.sweep = sweep;
    }

    void take(Fetched fetched) {
        if (read < 0) {
            book.takeDeferred().forEach(this::erase);
        }
        read = fetched.nextOffset();
        InputRecord record = fetched.record();
        Order order = record == null ? null : OrderLog.parse(record.key(), record.value());
        if (order instanceof Undo undo) {
            undo(undo);
        } else if (order instanceof Erase erase) {
            erase(erase);
        }
    }

    /** Comes ahead of each barrier. Returns the record for the commits topic, if there is news. */
    @Nullable
    OutputRecord settle() {
        sweep.startIfDue();
        OrderProgress progress = new OrderProgress(
                run.id(),
                task.getNumberOfParallelSubtasks(),
                read,
                book.unfinished(),
                sweep.isUnderWay(),
                sweep.swept());
        if (read < 0 || progress.equals(reported)) {
            return null;
        }
        reported = progress;
        return CommitRecords.of(run.job(), CommitRecords.ordersKey(task.getIndexOfThisSubtask()), progress);
    }

    @Override
    public void close() {
        sweep.close();
    }

    /** The source's offset sees to it that the order's other records come, so the first may call the table reached. */
    private void undo(Undo undo) {
        book.add(undo);
        undo.visits().forEach((table, keys) -> {
            if (has(table)) {
                own(table, keys).forEach(key -> visitor.accept(new Batch(key, List.of(), List.of(undo))));
                if (!book.voidsAClose(undo, table)) {
                    book.noteReached(undo, table);
                }
            }
        });
    }

    private void erase(Erase erase) {
        if (has(erase.table())) {
            own(erase.table(), erase.keys()).forEach(key -> visitor.accept(new Batch(key, List.of(erase.change()))));
        } else {
            book.defer(erase);
        }
    }

    private boolean has(String table) {
        return run.job().tables().stream().anyMatch(each -> each.name().equals(table));
    }

    private Stream<StateKey> own(String table, List<String> keys) {
        return keys.stream()
                .map(json -> new StateKey(table, new Key(json)))
                .filter(key -> task.getIndexOfThisSubtask()
                        == KeyGroupRangeAssignment.assignKeyToParallelOperator(
                                key.text(), task.getMaxNumberOfParallelSubtasks(), task.getNumberOfParallelSubtasks()));
    }
}
