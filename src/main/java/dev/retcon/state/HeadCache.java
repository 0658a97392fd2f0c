package dev.retcon.state;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.util.MathUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a copy of the heads that were written last, because reading a head from RocksDB is the largest single cost of a
 * change. Every write also goes to the state, so the cache has no part in checkpoints.
 *
 * <p>The copies follow each other in a ring of segments, where new ones overwrite the oldest. A map would instead make the
 * garbage collector move every one of them.
 */
final class HeadCache implements ValueState<byte[]> {
    /** Also the most that one key and its head may take. */
    static final int SEGMENT_BYTES = 1 << 18;

    private static final int BYTES_PER_SLOT = 128;
    private static final long NOWHERE = Long.MIN_VALUE + 1;

    /** No key of this hash has ever had a head, so the state need not be asked. A first load meets mostly such keys. */
    private static final long NEVER_WRITTEN = Long.MIN_VALUE;

    private final ValueState<byte[]> state;
    private final Supplier<String> currentKey;
    private final @Nullable ByteBuffer[] segments;

    /** For each hash of a key, the place of its last copy. A place counts all bytes written before it, so none recurs. */
    private final long[] slots;

    private long end;

    /** @param restored whether the state may have heads already */
    HeadCache(ValueState<byte[]> state, Supplier<String> currentKey, long bytes, boolean restored) {
        this.state = state;
        this.currentKey = currentKey;
        this.segments = new ByteBuffer[(int) Math.max(1, bytes / SEGMENT_BYTES)];
        this.slots = new long[segments.length * (SEGMENT_BYTES / BYTES_PER_SLOT)];
        Arrays.fill(slots, restored ? NOWHERE : NEVER_WRITTEN);
    }

    @Override
    public byte @Nullable [] value() throws IOException {
        String key = currentKey.get();
        long place = slots[slotOf(key)];
        if (place == NEVER_WRITTEN) {
            return null;
        }
        if (place < end - (long) segments.length * SEGMENT_BYTES) {
            return state.value();
        }
        ByteBuffer copy = at(place);
        if (!startsWith(copy, key)) {
            return state.value();
        }
        byte[] head = new byte[copy.getInt()];
        copy.get(head);
        return head;
    }

    @Override
    public void update(byte[] head) throws IOException {
        state.update(head);
        String key = currentKey.get();
        long size = 2L * Integer.BYTES + (long) key.length() * Character.BYTES + head.length;
        if (size > SEGMENT_BYTES) {
            slots[slotOf(key)] = NOWHERE;
            return;
        }
        long room = SEGMENT_BYTES - end % SEGMENT_BYTES;
        long place = size <= room ? end : end + room;
        ByteBuffer copy = at(place).putInt(key.length());
        for (int i = 0; i < key.length(); i++) {
            copy.putChar(key.charAt(i));
        }
        copy.putInt(head.length).put(head);
        slots[slotOf(key)] = place;
        end = place + size;
    }

    @Override
    public void clear() {
        state.clear();
        slots[slotOf(currentKey.get())] = NOWHERE;
    }

    private int slotOf(String key) {
        return Math.floorMod(MathUtils.bitMix(key.hashCode()), slots.length);
    }

    private ByteBuffer at(long place) {
        int index = (int) (place / SEGMENT_BYTES % segments.length);
        ByteBuffer segment = segments[index];
        if (segment == null) {
            segment = ByteBuffer.allocate(SEGMENT_BYTES);
            segments[index] = segment;
        }
        return segment.position((int) (place % SEGMENT_BYTES));
    }

    private static boolean startsWith(ByteBuffer copy, String key) {
        boolean same = copy.getInt() == key.length();
        for (int i = 0; same && i < key.length(); i++) {
            same = copy.getChar() == key.charAt(i);
        }
        return same;
    }
}
