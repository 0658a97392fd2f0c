package dev.retcon.job;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.state.ChangeFormat;
import dev.retcon.state.StateInput;
import dev.retcon.state.StateOutput;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

/**
 * Keeps waiting changes as bytes, which take a fraction of the heap that objects would. Packs only pass between the
 * tasks of a running job, and are never stored. For one thread.
 */
public final class ChangePacker {

    /** The order of a key group's keys in RocksDB, where a key's length comes first. */
    private static final Comparator<String> STATE_ORDER = (one, other) -> {
        int order = one.length() - other.length();
        return order != 0 ? order : one.compareTo(other);
    };

    private static final byte[] NO_SIZE_YET = new byte[Integer.BYTES];

    private final StateOutput encoder = new StateOutput();
    private final StateInput decoder = new StateInput();

    /** Changes one after another, each readable on its own: its key, four bytes that say how far it is to the next, and itself. */
    public static final class Pack {
        private static final byte[] NOTHING = new byte[0];

        private byte[] bytes = NOTHING;
        private int size;

        /** The heap that the changes take. */
        public int capacity() {
            return bytes.length;
        }

        /** Adds whole changes, such as those of another pack. */
        public void append(byte[] changes, int length) {
            if (size + length > bytes.length) {
                bytes = Arrays.copyOf(bytes, size + length + size / 2);
            }
            System.arraycopy(changes, 0, bytes, size, length);
            size += length;
        }

        public byte[] toBytes() {
            return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
        }
    }

    public void add(Pack pack, Key key, Change change) {
        encoder.begin();
        encoder.text(key.json());
        int sizeAt = encoder.length();
        encoder.add(NO_SIZE_YET);
        ChangeFormat.write(encoder, change, List.of());
        ByteBuffer.wrap(encoder.array()).putInt(sizeAt, encoder.length() - sizeAt);
        pack.append(encoder.array(), encoder.length());
    }

    /**
     * Hands on each key's changes as they were added. The keys come in the order of their state, so each of RocksDB's blocks
     * is read once. A key's changes become objects only when its turn has come, and so are used while the processor's
     * cache still holds them.
     */
    public void unpack(byte[] bytes, BiConsumer<Key, List<Change>> out) {
        Map<String, List<Integer>> startsByKey = new HashMap<>();
        ByteBuffer sizes = ByteBuffer.wrap(bytes);
        for (int next = 0; next < bytes.length; next = decoder.position() + sizes.getInt(decoder.position())) {
            decoder.begin(bytes, next);
            startsByKey
                    .computeIfAbsent(decoder.text(), key -> new ArrayList<>())
                    .add(decoder.position() + Integer.BYTES);
        }
        List<String> keys = new ArrayList<>(startsByKey.keySet());
        keys.sort(STATE_ORDER);
        for (String key : keys) {
            out.accept(new Key(key), changesAt(bytes, Objects.requireNonNull(startsByKey.get(key))));
        }
    }

    /** The same for all keys at once. */
    public Map<Key, List<Change>> unpack(byte[] bytes) {
        Map<Key, List<Change>> batches = new LinkedHashMap<>();
        unpack(bytes, batches::put);
        return batches;
    }

    private List<Change> changesAt(byte[] bytes, List<Integer> starts) {
        List<Change> changes = new ArrayList<>(starts.size());
        for (int start : starts) {
            decoder.begin(bytes, start);
            changes.add(ChangeFormat.read(decoder, List.of()));
        }
        return changes;
    }
}
