package dev.retcon.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Finds the string for a name's bytes without decoding them, since nearly every stored value has the same few names. It is
 * a hash table of its own because a map would need an object for each look-up. For one thread.
 */
final class KnownNames {
    private static final int SLOTS = 8192;

    /** A name counts once more for each time that it has this many bytes, which bounds the memory. */
    private static final int USUAL_BYTES = 256;

    private final @Nullable Name[] slots = new Name[SLOTS];
    private final CRC32C hash = new CRC32C();
    private int size;

    private record Name(byte[] utf8, String text) {}

    /** The string is interned, so that equal names from different values compare by identity. */
    String of(byte[] bytes, int from, int to) {
        hash.reset();
        hash.update(bytes, from, to - from);
        int slot = (int) hash.getValue() & (SLOTS - 1);
        for (Name name = slots[slot]; name != null; name = slots[slot]) {
            if (Arrays.equals(name.utf8, 0, name.utf8.length, bytes, from, to)) {
                return name.text;
            }
            slot = (slot + 1) & (SLOTS - 1);
        }
        return learn(Arrays.copyOfRange(bytes, from, to), slot);
    }

    private String learn(byte[] utf8, int slot) {
        String text = new String(utf8, UTF_8).intern();
        slots[slot] = new Name(utf8, text);
        size += 1 + utf8.length / USUAL_BYTES;
        // Names come from the input, so there may be any number. A half-full table starts again.
        if (size > SLOTS / 2) {
            Arrays.fill(slots, null);
            size = 0;
        }
        return text;
    }
}
