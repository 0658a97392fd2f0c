package dev.retcon.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.text.ByName;
import dev.retcon.engine.text.ByteBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the primitives of the stored formats into a buffer that is used again for each value.
 *
 * <pre>
 * count   7 bits a byte, lowest first; the high bit says that more follow
 * signed  a count of the zigzag form: 0, -1, 1, -2 are 0, 1, 2, 3
 * bytes   count, then that many bytes
 * text    the bytes of its UTF-8
 * name    the first time in a value, count 0 and text; after that, count n for the value's nth name
 * </pre>
 */
public final class StateOutput extends ByteBuilder {
    private static final int USUAL_CAPACITY = 1 << 16;
    private static final int MOST_SHARED_BYTES = 1 << 13;

    private final ByName<Name> known = new ByName<>(Name::new);
    private final List<String> shared = new ArrayList<>();
    private long valueNumber;
    private int namesInValue;
    private boolean sharing;
    private int sharedBytes;

    /** A name's bytes, and its number in the value that last used it. */
    private static final class Name {
        private final byte[] utf8;
        private long valueNumber = -1;
        private int number;

        Name(String name) {
            utf8 = name.getBytes(UTF_8);
        }
    }

    public StateOutput() {
        super(USUAL_CAPACITY);
    }

    /** Starts a value that can be read on its own. */
    public void begin() {
        reset(USUAL_CAPACITY);
        valueNumber++;
        namesInValue = 0;
        sharing = false;
        shared.clear();
        sharedBytes = 0;
    }

    /**
     * Starts a value that needs {@link #sharedNames} to be read. It holds the names only as numbers, which stay the same until
     * the next {@link #begin}. The list is bounded, and names that no longer fit are spelled out each time.
     */
    public void beginSharingNames() {
        reset(USUAL_CAPACITY);
        sharing = true;
    }

    public List<String> sharedNames() {
        return shared;
    }

    boolean hasNames() {
        return namesInValue > 0;
    }

    void count(long count) {
        addVarint(count);
    }

    void signed(long number) {
        addZigzag(number);
    }

    void raw(byte[] bytes) {
        add(bytes);
    }

    void bytes(byte[] bytes) {
        addVarint(bytes.length).add(bytes);
    }

    public void text(String text) {
        bytes(text.getBytes(UTF_8));
    }

    void name(String text) {
        Name name = known.get(text);
        if (name.valueNumber != valueNumber && sharing && sharedBytes + name.utf8.length < MOST_SHARED_BYTES) {
            number(name);
            shared.add(text);
            sharedBytes += 1 + name.utf8.length;
        }
        if (name.valueNumber == valueNumber) {
            count(name.number);
            return;
        }
        if (!sharing) {
            number(name);
        }
        count(0);
        bytes(name.utf8);
    }

    /** Copies bytes of a value that was read, and numbers the names in them as if they had been written here. */
    void copy(byte[] value, int from, int to, List<String> names) {
        add(value, from, to);
        for (String name : names) {
            number(known.get(name));
        }
    }

    private void number(Name name) {
        name.valueNumber = valueNumber;
        name.number = ++namesInValue;
    }
}
