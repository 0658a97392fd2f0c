package dev.retcon.timeline;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One key's timeline on the heap. */
public final class MemoryPageStore implements PageStore {
    private final Shelf<Page> pages = new MapShelf<>();
    private final Shelf<DirectoryNode> nodes = new MapShelf<>();
    private @Nullable Head head;

    @Override
    public @Nullable Head head() {
        return head;
    }

    @Override
    public void putHead(Head changed) {
        head = changed;
    }

    @Override
    public Shelf<Page> pages() {
        return pages;
    }

    @Override
    public Shelf<DirectoryNode> nodes() {
        return nodes;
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
