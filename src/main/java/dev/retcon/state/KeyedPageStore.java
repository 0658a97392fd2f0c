package dev.retcon.state;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.timeline.DirectoryNode;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.Page;
import dev.retcon.engine.timeline.PageStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.LongSerializer;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.heap.HeapKeyedStateBackend;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** The timeline of Flink's current key. None of its state may have a time to live, which would cut holes in it. */
public final class KeyedPageStore implements PageStore {
    private final HeadFormat format = new HeadFormat();
    private final ValueState<byte[]> head;
    private final Shelf<Page> pages;
    private final Shelf<DirectoryNode> nodes;
    private final Calendar calendar;

    public KeyedPageStore(RuntimeContext context) {
        this(context, heads(context));
    }

    /** With a cache of heads, which is right only while no other store of this subtask writes any. */
    public KeyedPageStore(RuntimeContext context, Supplier<String> currentKey, long cacheBytes, boolean restored) {
        this(context, new HeadCache(heads(context), currentKey, cacheBytes, restored));
    }

    private KeyedPageStore(RuntimeContext context, ValueState<byte[]> head) {
        this.head = head;
        pages = new StateShelf<>(map(context, StoredFormat.PAGE));
        nodes = new StateShelf<>(map(context, StoredFormat.NODE));
        calendar = new StateCalendar(map(context, StoredFormat.CALENDAR));
    }

    /** The keys that a subtask has now. It may change their state while it goes through them, and must close the stream. */
    public static Stream<String> keys(KeyedStateBackend<String> backend) {
        Stream<String> keys = backend.getKeys(StoredFormat.HEAD.name(), VoidNamespace.INSTANCE);
        // RocksDB gives a snapshot. The heap gives a view, which a new key would break.
        return backend instanceof HeapKeyedStateBackend ? keys.toList().stream() : keys;
    }

    /** The keys that have anything in their calendar. The stream must be closed. */
    public static Stream<String> keysWithCalendar(KeyedStateBackend<String> backend) {
        return backend.getKeys(StoredFormat.CALENDAR.name(), VoidNamespace.INSTANCE);
    }

    @Override
    public @Nullable Head head() {
        byte[] bytes = FunctionUtils.uncheckedSupplier(head::value).get();
        return bytes == null ? null : format.read(bytes);
    }

    @Override
    public void putHead(Head changed) {
        ThrowingRunnable.unchecked(() -> head.update(format.write(changed))).run();
    }

    @Override
    public void removeHead() {
        head.clear();
    }

    @Override
    public Shelf<Page> pages() {
        return pages;
    }

    @Override
    public Shelf<DirectoryNode> nodes() {
        return nodes;
    }

    @Override
    public Calendar calendar() {
        return calendar;
    }

    private static ValueState<byte[]> heads(RuntimeContext context) {
        return context.getState(
                new ValueStateDescriptor<>(StoredFormat.HEAD.name(), new StoredSerializer<>(StoredFormat.HEAD)));
    }

    private static <T> MapState<Long, T> map(RuntimeContext context, StoredFormat<T> format) {
        return context.getMapState(
                new MapStateDescriptor<>(format.name(), LongSerializer.INSTANCE, new StoredSerializer<>(format)));
    }

    private record StateCalendar(MapState<Long, List<Change>> state) implements Calendar {
        @Override
        public List<Change> get(long time) {
            return Objects.requireNonNullElse(
                    FunctionUtils.uncheckedFunction(state::get).apply(time), List.of());
        }

        @Override
        public void put(long time, List<Change> changes) {
            ThrowingRunnable<Exception> write =
                    changes.isEmpty() ? () -> state.remove(time) : () -> state.put(time, changes);
            ThrowingRunnable.unchecked(write).run();
        }

        @Override
        public List<Long> times() {
            List<Long> times = new ArrayList<>();
            FunctionUtils.uncheckedSupplier(state::keys).get().forEach(times::add);
            return times;
        }
    }

    private record StateShelf<T>(MapState<Long, T> state) implements Shelf<T> {
        @Override
        public T get(long id) {
            return Objects.requireNonNull(
                    FunctionUtils.uncheckedFunction(state::get).apply(id),
                    "the state lacks a page that its directory names");
        }

        @Override
        public void put(long id, T value) {
            ThrowingRunnable.unchecked(() -> state.put(id, value)).run();
        }

        @Override
        public void remove(long id) {
            ThrowingRunnable.unchecked(() -> state.remove(id)).run();
        }
    }
}
