package dev.retcon.job;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.job.ChangePacker.Pack;
import java.util.Comparator;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.operators.StreamingRuntimeContext;
import org.jspecify.annotations.Nullable;

/**
 * Holds a table's changes back. Readers see nothing before the next checkpoint anyway, and a key's changes together
 * cost one visit to its state and one net correction. They wait by key group, which is small enough to be sorted by key
 * within the processor's cache.
 */
final class Batches {
    /** Bounds the heap that a pack takes once it is unpacked. */
    private static final int MAX_PACK_BYTES = 1 << 20;

    private final String table;
    private final long budget;
    private final BiConsumer<String, byte[]> out;
    private final ChangePacker packer = ChangePacker.sharingNames();
    private final @Nullable Waiting[] groups;
    private final int[] sendingOrder;
    private long bytes;

    private record Waiting(String stateKey, Pack pack) {}

    /** @param out takes a key group's pack, with the state key of one of its changes */
    Batches(String table, int keyGroups, int parallelism, long budget, BiConsumer<String, byte[]> out) {
        this.table = table;
        this.budget = budget;
        this.out = out;
        this.groups = new Waiting[keyGroups];
        // The order is each subtask's first group, then each one's second, and so on, which keeps all subtasks busy at
        // once.
        this.sendingOrder = IntStream.range(0, keyGroups)
                .boxed()
                .sorted(Comparator.comparingInt(group -> group * parallelism % keyGroups))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** @param sharers how many such buffers a slot has on this side of the shuffle */
    static Batches of(String table, StreamingRuntimeContext context, int sharers, BiConsumer<String, byte[]> out) {
        long budget = HeapShare.bytes(context, sharers);
        TaskInfo task = context.getTaskInfo();
        return new Batches(
                table, task.getMaxNumberOfParallelSubtasks(), task.getNumberOfParallelSubtasks(), budget, out);
    }

    void add(Key key, Change change) {
        grow(new TableKey(table, key).text(), pack -> packer.add(pack, key, change));
    }

    /** Takes in what another instance has handed out. */
    void addAll(String stateKey, byte[] changes) {
        grow(stateKey, pack -> pack.append(changes, changes.length));
    }

    void flush() {
        for (int group : sendingOrder) {
            send(group);
        }
        packer.forgetNames();
    }

    private void grow(String stateKey, Consumer<Pack> addition) {
        int group = KeyGroupRangeAssignment.assignToKeyGroup(stateKey, groups.length);
        Waiting waiting = groups[group];
        if (waiting == null) {
            waiting = new Waiting(stateKey, new Pack());
            groups[group] = waiting;
        }
        Pack pack = waiting.pack();
        bytes -= pack.capacity();
        addition.accept(pack);
        bytes += pack.capacity();
        if (pack.capacity() > MAX_PACK_BYTES) {
            send(group);
        }
        if (bytes > budget) {
            flush();
        }
    }

    private void send(int group) {
        Waiting waiting = groups[group];
        if (waiting != null) {
            groups[group] = null;
            bytes -= waiting.pack().capacity();
            out.accept(waiting.stateKey(), packer.withNames(waiting.pack()));
        }
    }
}
