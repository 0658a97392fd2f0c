package dev.retcon.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.text.ByName;
import dev.retcon.engine.text.ByteBuilder;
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

    private final ByName<Name> known = new ByName<>(Name::new);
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
        if (name.valueNumber == valueNumber) {
            count(name.number);
        } else {
            number(name);
            count(0);
            bytes(name.utf8);
        }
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
