package dev.retcon.sync.iceberg;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Runs many small steps in their order on another thread, while the caller prepares the next ones. After a step has failed,
 * no other runs, and a later call throws that failure, once.
 */
final class SecondThread implements AutoCloseable {
    /** Steps are handed over in batches, since waking a thread costs more than one step. */
    private static final int BATCH_BYTES = 1 << 16;

    private static final int MOST_BATCHES = 8;

    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private final Queue<CompletableFuture<Void>> handedOver = new ArrayDeque<>();
    private CompletableFuture<Void> last = CompletableFuture.allOf();
    private Batch batch = new Batch();
    private boolean hasFailed;

    /** It has all that changes with each step, so that this does not share a cache line with what the other thread uses. */
    private static final class Batch {
        private final List<Runnable> steps = new ArrayList<>();
        private int bytes;
    }

    /**
     * Waits if the other thread is too far behind.
     *
     * @param bytes about how much data the step holds
     */
    void add(Runnable step, int bytes) {
        batch.steps.add(step);
        batch.bytes += bytes;
        if (batch.bytes >= BATCH_BYTES) {
            handOver(MOST_BATCHES);
        }
    }

    /** Waits until all steps have run. */
    @Override
    public void close() {
        try {
            if (!hasFailed) {
                handOver(0);
            }
        } finally {
            thread.shutdown();
        }
    }

    private void handOver(int mostUnfinished) {
        List<Runnable> steps = batch.steps;
        batch = new Batch();
        last = last.thenRunAsync(() -> steps.forEach(Runnable::run), thread);
        handedOver.add(last);
        try {
            while (handedOver.size() > mostUnfinished) {
                handedOver.remove().join();
            }
        } catch (CompletionException e) {
            hasFailed = true;
            throw ExceptionUtils.asRuntimeException(e.getCause());
        }
    }
}
