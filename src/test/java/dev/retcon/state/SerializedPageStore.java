package dev.retcon.state;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.timeline.DirectoryNode;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.Page;
import dev.retcon.engine.timeline.PageStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.jspecify.annotations.Nullable;

/** One key's timeline as the bytes that Flink would store, so that no object outlives a call. It counts its work. */
public final class SerializedPageStore implements PageStore {
    private final Map<String, byte[]> cells;
    private final HeadFormat headFormat = new HeadFormat();
    private final BytesShelf<byte[]> heads = new BytesShelf<>(StoredFormat.HEAD);
    private final Shelf<Page> pages = new BytesShelf<>(StoredFormat.PAGE);
    private final Shelf<DirectoryNode> nodes = new BytesShelf<>(StoredFormat.NODE);
    private final BytesShelf<List<Change>> dated = new BytesShelf<>(StoredFormat.CALENDAR);
    private long accesses;
    private long bytesMoved;

    /** Only an erase or an undo goes through the map's keys. */
    public SerializedPageStore(Map<String, byte[]> cells) {
        this.cells = cells;
    }

    /** How many values were read, written or removed so far. */
    public long accesses() {
        return accesses;
    }

    public long bytesMoved() {
        return bytesMoved;
    }

    /** It reads no bytes, and is not counted. */
    public boolean hasHead() {
        return cells.containsKey(heads.name + 0);
    }

    @Override
    public @Nullable Head head() {
        byte[] bytes = heads.find(0);
        return bytes == null ? null : headFormat.read(bytes);
    }

    @Override
    public void putHead(Head head) {
        heads.put(0, headFormat.write(head));
    }

    @Override
    public void removeHead() {
        heads.remove(0);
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
        return new Calendar() {
            @Override
            public List<Change> get(long time) {
                return Objects.requireNonNullElse(dated.find(time), List.of());
            }

            @Override
            public void put(long time, List<Change> changes) {
                if (changes.isEmpty()) {
                    dated.remove(time);
                } else {
                    dated.put(time, changes);
                }
            }

            @Override
            public List<Long> times() {
                return cells.keySet().stream()
                        .filter(cell -> cell.startsWith(dated.name))
                        .map(cell -> Long.valueOf(cell.substring(dated.name.length())))
                        .toList();
            }
        };
    }

    private final class BytesShelf<T> implements Shelf<T> {
        private final String name;
        private final StoredSerializer<T> serializer;

        BytesShelf(StoredFormat<T> format) {
            name = format.name();
            serializer = new StoredSerializer<>(format);
        }

        @Nullable
        T find(long id) {
            accesses++;
            byte[] bytes = cells.get(name + id);
            if (bytes == null) {
                return null;
            }
            bytesMoved += bytes.length;
            try {
                return serializer.deserialize(new DataInputDeserializer(bytes));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public T get(long id) {
            return Objects.requireNonNull(find(id), "asked for a value that is not stored");
        }

        @Override
        public void put(long id, T value) {
            DataOutputSerializer out = new DataOutputSerializer(256);
            try {
                serializer.serialize(value, out);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            accesses++;
            bytesMoved += out.length();
            cells.put(name + id, out.getCopyOfBuffer());
        }

        @Override
        public void remove(long id) {
            accesses++;
            cells.remove(name + id);
        }
    }
}
