package dev.retcon.job;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Key;
import dev.retcon.state.ChangeFormat;
import dev.retcon.state.StateInput;
import dev.retcon.state.StateOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Keeps waiting changes as bytes, which take a fraction of the heap that objects would. Packs only pass between the
 * tasks of a running job, and are never stored. For one thread.
 */
public final class ChangePacker {
    /** The order of a key group's keys in RocksDB, where a key's length comes first. */
    private static final Comparator<Key> STATE_ORDER = (one, other) -> {
        int order = one.json().length() - other.json().length();
        return order != 0 ? order : one.json().compareTo(other.json());
    };

    private final StateOutput encoder = new StateOutput();
    private final StateInput decoder = new StateInput();

    /** Changes with their keys, one after another, each readable on its own. */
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
                bytes = Arrays.copyOf(bytes, size + length + size / 4);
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
        ChangeFormat.write(encoder, change, List.of());
        pack.append(encoder.array(), encoder.length());
    }

    /** Each key's changes as they were added. The keys are in the order of their state, so each block is read once. */
    public SortedMap<Key, List<Change>> unpack(byte[] bytes) {
        SortedMap<Key, List<Change>> batches = new TreeMap<>(STATE_ORDER);
        for (int next = 0; next < bytes.length; next = decoder.position()) {
            decoder.begin(bytes, next);
            batches.computeIfAbsent(new Key(decoder.text()), key -> new ArrayList<>())
                    .add(ChangeFormat.read(decoder, List.of()));
        }
        return batches;
    }
}
