package dev.retcon.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.text.ByteBuilder;
import java.util.HashMap;
import java.util.Map;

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
    private static final int MAX_KNOWN_NAMES = 4096;

    private final Map<String, Name> known = new HashMap<>();
    private long valueNumber;
    private int namesInValue;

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
        if (known.size() > MAX_KNOWN_NAMES) {
            known.clear();
        }
    }

    public byte[] buffer() {
        return array();
    }

    public int size() {
        return length();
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
        if (name == null) {
            name = new Name(text);
            known.put(text, name);
        }
        if (name.valueNumber == valueNumber) {
            count(name.number);
        } else {
            name.valueNumber = valueNumber;
            name.number = ++namesInValue;
            count(0);
            bytes(name.utf8);
        }
    }
}
