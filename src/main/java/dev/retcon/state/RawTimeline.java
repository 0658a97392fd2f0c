package dev.retcon.state;

import dev.retcon.engine.timeline.MemoryPageStore;
import dev.retcon.engine.timeline.PageStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.memory.DataInputDeserializer;

/** One key's entries as a snapshot holds them. It reads what {@link KeyedPageStore} writes, without a state backend. */
public final class RawTimeline {
    /** The names of the states that make up a timeline. */
    public static final List<String> STATES = List.of(
            StoredFormat.HEAD.name(), StoredFormat.PAGE.name(), StoredFormat.NODE.name(), StoredFormat.CALENDAR.name());

    private final List<Entry> entries = new ArrayList<>();

    private record Entry(String state, byte[] key, byte[] value) {}

    /** @param key the whole key in the backend. That of a map's entry ends with the entry's own key */
    public void add(String state, byte[] key, byte[] value) {
        entries.add(new Entry(state, key, value));
    }

    /** A new copy each time, which the caller may change. */
    public PageStore open() {
        PageStore store = new MemoryPageStore();
        for (Entry entry : entries) {
            if (entry.state().equals(StoredFormat.HEAD.name())) {
                store.putHead(new HeadFormat().read(read(StoredFormat.HEAD, entry.value(), 0)));
            } else if (entry.state().equals(StoredFormat.PAGE.name())) {
                store.pages().put(mapKey(entry), mapValue(StoredFormat.PAGE, entry));
            } else if (entry.state().equals(StoredFormat.NODE.name())) {
                store.nodes().put(mapKey(entry), mapValue(StoredFormat.NODE, entry));
            } else {
                store.calendar().put(mapKey(entry), mapValue(StoredFormat.CALENDAR, entry));
            }
        }
        return store;
    }

    private static long mapKey(Entry entry) {
        return ByteBuffer.wrap(entry.key()).getLong(entry.key().length - Long.BYTES);
    }

    /** Flink starts a map's value with a byte that says whether it is null, which none of these is. */
    private static <T> T mapValue(StoredFormat<T> format, Entry entry) {
        return read(format, entry.value(), 1);
    }

    private static <T> T read(StoredFormat<T> format, byte[] bytes, int start) {
        try {
            return new StoredSerializer<>(format)
                    .deserialize(new DataInputDeserializer(bytes, start, bytes.length - start));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
