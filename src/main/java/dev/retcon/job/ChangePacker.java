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
import org.jspecify.annotations.Nullable;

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

    private final boolean sharesNames;

    /** Each of its changes can be read on its own. */
    public ChangePacker() {
        this(false);
    }

    private ChangePacker(boolean sharesNames) {
        this.sharesNames = sharesNames;
    }

    /** One that leaves the names out of its changes, which saves a third of their bytes. Each pack must be finished by {@link #withNames}. */
    static ChangePacker sharingNames() {
        return new ChangePacker(true);
    }

    private record Packed(int start, @Nullable List<String> names) {}

    /**
     * Entries one after another. Each is a key, four bytes that say how far it is to the next, and a change. An entry without
     * a key lists the names that the changes after it share.
     */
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
        if (sharesNames) {
            encoder.beginSharingNames();
        } else {
            encoder.begin();
        }
        addEntry(pack, key.json(), () -> ChangeFormat.write(encoder, change, List.of()));
    }

    /** The bytes of a pack, led by the names that its changes share. */
    byte[] withNames(Pack pack) {
        Pack whole = new Pack();
        encoder.beginSharingNames();
        addEntry(whole, "", () -> encoder.sharedNames().forEach(encoder::text));
        byte[] bytes = Arrays.copyOf(whole.bytes, whole.size + pack.size);
        System.arraycopy(pack.bytes, 0, bytes, whole.size, pack.size);
        return bytes;
    }

    /** For when all packs are finished, so that names which no longer come make room. */
    void forgetNames() {
        encoder.begin();
    }

    private void addEntry(Pack pack, String key, Runnable content) {
        encoder.text(key);
        int sizeAt = encoder.length();
        encoder.add(NO_SIZE_YET);
        content.run();
        ByteBuffer.wrap(encoder.array()).putInt(sizeAt, encoder.length() - sizeAt);
        pack.append(encoder.array(), encoder.length());
    }

    /**
     * Hands on each key's changes as they were added. The keys come in the order of their state, so each of RocksDB's blocks
     * is read once. A key's changes become objects only when its turn has come, and so are used while the processor's
     * cache still holds them.
     */
    public void unpack(byte[] bytes, BiConsumer<Key, List<Change>> out) {
        Map<String, List<Packed>> byKey = new HashMap<>();
        ByteBuffer sizes = ByteBuffer.wrap(bytes);
        List<String> names = null;
        for (int next = 0; next < bytes.length; ) {
            decoder.begin(bytes, next);
            String key = decoder.text();
            int start = decoder.position() + Integer.BYTES;
            next = decoder.position() + sizes.getInt(decoder.position());
            if (key.isEmpty()) {
                names = namesUpTo(bytes, start, next);
            } else {
                byKey.computeIfAbsent(key, first -> new ArrayList<>()).add(new Packed(start, names));
            }
        }
        List<String> keys = new ArrayList<>(byKey.keySet());
        keys.sort(STATE_ORDER);
        for (String key : keys) {
            out.accept(new Key(key), changesAt(bytes, Objects.requireNonNull(byKey.get(key))));
        }
    }

    /** The same for all keys at once. */
    public Map<Key, List<Change>> unpack(byte[] bytes) {
        Map<Key, List<Change>> batches = new LinkedHashMap<>();
        unpack(bytes, batches::put);
        return batches;
    }

    private List<String> namesUpTo(byte[] bytes, int start, int end) {
        List<String> names = new ArrayList<>();
        decoder.begin(bytes, start);
        while (decoder.position() < end) {
            names.add(decoder.knownText());
        }
        return names;
    }

    private List<Change> changesAt(byte[] bytes, List<Packed> entries) {
        List<Change> changes = new ArrayList<>(entries.size());
        for (Packed entry : entries) {
            if (entry.names() == null) {
                decoder.begin(bytes, entry.start());
            } else {
                decoder.begin(bytes, entry.start(), entry.names());
            }
            changes.add(ChangeFormat.read(decoder, List.of()));
        }
        return changes;
    }
}
