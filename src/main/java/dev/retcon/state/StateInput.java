package dev.retcon.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads what a {@link StateOutput} wrote. */
public final class StateInput {

    private final KnownNames known = new KnownNames();

    private final List<String> ownNames = new ArrayList<>();
    private List<String> namesInValue = ownNames;
    private byte[] buffer = new byte[0];
    private int position;

    /** Starts on the value at this place. */
    public void begin(byte[] bytes, int from) {
        ownNames.clear();
        begin(bytes, from, ownNames);
    }

    /** The same for a value that shares its names with others. Those that it spells out are added to the list. */
    public void begin(byte[] bytes, int from, List<String> sharedNames) {
        buffer = bytes;
        position = from;
        namesInValue = sharedNames;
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

    /** A text that comes again and again, and is then the same string each time. */
    public String knownText() {
        int length = smallCount();
        position += length;
        return known.of(buffer, position - length, position);
    }

    String name() {
        int number = smallCount();
        if (number > 0) {
            return namesInValue.get(number - 1);
        }
        String name = knownText();
        namesInValue.add(name);
        return name;
    }
}
