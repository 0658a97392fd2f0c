package dev.retcon.job;

import dev.retcon.kafka.client.Notices;
import dev.retcon.state.KeyedPageStore;
import dev.retcon.state.StateKey;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.streaming.runtime.tasks.ProcessingTimeService;

/**
 * Takes orders and closes to every key of a subtask. It works in slices between the task's other work, so checkpoints go on and live
 * changes get through. A visit that is repeated changes nothing, so a restore just starts again. Orders that come during
 * a pass share the next one.
 */
final class Sweep implements AutoCloseable {
    private static final long SLICE_NANOS = 50_000_000;
    private static final long PAUSE_MILLIS = 5;
    private static final long KEYS_BETWEEN_NOTICES = 500_000;

    private final OrderBook book;
    private final KeyedStateBackend<String> state;
    private final ProcessingTimeService clock;
    private final Consumer<Batch> visitor;
    private Map<String, OrderBook.Due> orders = Map.of();
    private Stream<String> keys = Stream.empty();
    private long swept;

    Sweep(OrderBook book, KeyedStateBackend<String> state, ProcessingTimeService clock, Consumer<Batch> visitor) {
        this.book = book;
        this.state = state;
        this.clock = clock;
        this.visitor = visitor;
    }

    /** Starts a pass if an order needs one, and none is under way. */
    void startIfDue() {
        if (isUnderWay()) {
            return;
        }
        orders = book.unswept();
        swept = 0;
        if (isUnderWay()) {
            keys = KeyedPageStore.keys(state);
            goOnSoon(keys.iterator());
        }
    }

    boolean isUnderWay() {
        return !orders.isEmpty();
    }

    long swept() {
        return swept;
    }

    @Override
    public void close() {
        keys.close();
    }

    private void goOnSoon(Iterator<String> rest) {
        var unused = clock.registerTimer(clock.getCurrentProcessingTime() + PAUSE_MILLIS, time -> slice(rest));
    }

    private void slice(Iterator<String> rest) {
        for (long start = System.nanoTime(); rest.hasNext(); swept++) {
            if (System.nanoTime() - start > SLICE_NANOS) {
                goOnSoon(rest);
                return;
            }
            if (swept % KEYS_BETWEEN_NOTICES == KEYS_BETWEEN_NOTICES - 1) {
                Notices.tell("An order is going through all keys: " + (swept + 1) + " so far in one subtask.");
            }
            StateKey key = StateKey.parse(rest.next());
            OrderBook.Due due = orders.get(key.table());
            if (due != null) {
                visitor.accept(new Batch(key, List.of(), due.undos()));
            }
        }
        orders.forEach(book::noteReached);
        orders = Map.of();
        close();
        startIfDue();
    }
}
