package dev.retcon.job;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.state.rocksdb.RocksDBKeyedStateBackend;
import org.apache.flink.state.rocksdb.RocksDBKeyedStateBackend.RocksDbKvStateInfo;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.RocksDB;

/**
 * Writes all files of a subtask's RocksDB anew, on a thread of its own. State on the heap needs nothing, since each checkpoint
 * writes all of it.
 *
 * <p>It reads two private fields of Flink's backend. The public {@code compactState} cannot be cancelled, and lets RocksDB move
 * a file to the last level unread, where an old value then lies beside the new one.
 */
final class FullCompaction implements AutoCloseable {
    private final @Nullable CompactRangeOptions options;
    private final CompletableFuture<Void> end;

    FullCompaction(KeyedStateBackend<?> backend) {
        if (!(backend instanceof RocksDBKeyedStateBackend)) {
            options = null;
            end = CompletableFuture.completedFuture(null);
            return;
        }
        RocksDB db = (RocksDB) field(backend, "db");
        List<ColumnFamilyHandle> states = ((Map<?, ?>) field(backend, "kvStateInformation"))
                .values().stream()
                        .map(state -> ((RocksDbKvStateInfo) state).columnFamilyHandle)
                        .toList();
        CompactRangeOptions whole = new CompactRangeOptions()
                .setExclusiveManualCompaction(false)
                .setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized)
                .setCanceled(false);
        options = whole;
        end = CompletableFuture.runAsync(
                ThrowingRunnable.unchecked(() -> {
                    for (ColumnFamilyHandle state : states) {
                        db.compactRange(state, null, null, whole);
                    }
                }),
                work -> new Thread(work, "retcon-state-compaction").start());
    }

    /** Throws what has made it fail. */
    boolean isDone() {
        if (!end.isDone()) {
            return false;
        }
        end.join();
        return true;
    }

    /** Cancels it and waits, because freeing the database under a compaction would crash the process. */
    @Override
    public void close() {
        if (options != null) {
            options.setCanceled(true);
            end.exceptionally(cancelled -> null).join();
            options.close();
        }
    }

    private static Object field(Object backend, String name) {
        return FunctionUtils.uncheckedSupplier(() -> FieldUtils.readField(backend, name, true))
                .get();
    }
}
