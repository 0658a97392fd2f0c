package dev.retcon.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads what a {@link StateOutput} wrote. */
public final class StateInput {

    private final KnownNames known = new KnownNames();

    private final List<String> namesInValue = new ArrayList<>();
    private byte[] buffer = new byte[0];
    private int position;

    /** Starts on the value at this place. */
    public void begin(byte[] bytes, int from) {
        buffer = bytes;
        position = from;
        namesInValue.clear();
    }

    public int position() {
        return position;
    }

    /** The names that this value has had so far. The next value reuses the list. */
    List<String> names() {
        return namesInValue;
    }

    long count() {
        long count = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = buffer[position++];
            count |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return count;
            }
        }
    }

    int smallCount() {
        return Math.toIntExact(count());
    }

    long signed() {
        long zigzag = count();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    byte[] raw(int length) {
        position += length;
        return Arrays.copyOfRange(buffer, position - length, position);
    }

    byte[] rest() {
        return raw(buffer.length - position);
    }

    byte[] bytes() {
        return raw(smallCount());
    }

    public String text() {
        int length = smallCount();
        position += length;
        return new String(buffer, position - length, length, UTF_8);
    }

    String name() {
        int number = smallCount();
        if (number > 0) {
            return namesInValue.get(number - 1);
        }
        int length = smallCount();
        position += length;
        String name = known.of(buffer, position - length, position);
        namesInValue.add(name);
        return name;
    }
}
