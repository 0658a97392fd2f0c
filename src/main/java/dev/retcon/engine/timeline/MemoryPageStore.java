package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One key's timeline on the heap. */
public final class MemoryPageStore implements PageStore, PageStore.Calendar {
    private final Shelf<Page> pages = new MapShelf<>();
    private final Shelf<DirectoryNode> nodes = new MapShelf<>();
    private @Nullable Head head;
    /** Only made for a key that needs it, which few do. */
    private @Nullable Map<Long, List<Change>> dated;

    @Override
    public @Nullable Head head() {
        return head;
    }

    @Override
    public void putHead(Head changed) {
        head = changed;
    }

    @Override
    public void removeHead() {
        head = null;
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
        return this;
    }

    @Override
    public List<Change> get(long time) {
        return dated == null ? List.of() : dated.getOrDefault(time, List.of());
    }

    @Override
    public void put(long time, List<Change> changes) {
        if (dated == null) {
            dated = new HashMap<>();
        }
        dated.compute(time, (same, old) -> changes.isEmpty() ? null : changes);
    }

    @Override
    public List<Long> times() {
        return dated == null ? List.of() : List.copyOf(dated.keySet());
    }

    private static final class MapShelf<T> implements Shelf<T> {
        private final Map<Long, T> values = new HashMap<>();

        @Override
        public T get(long id) {
            return Objects.requireNonNull(values.get(id));
        }

        @Override
        public void put(long id, T value) {
            values.put(id, value);
        }

        @Override
        public void remove(long id) {
            values.remove(id);
        }
    }
}
