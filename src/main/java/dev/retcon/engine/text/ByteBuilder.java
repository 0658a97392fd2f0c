package dev.retcon.engine.text;

import java.util.Arrays;

/**
 * A byte array that grows as it is written, for one thread. Unlike a {@code ByteArrayOutputStream} it takes no lock and
 * can be cut back, so a writer keeps one for all its records and allocates only each finished copy.
 */
public class ByteBuilder {
    private static final int LONGEST_VARINT = 10;

    private byte[] bytes;
    private int length;

    public ByteBuilder(int capacity) {
        bytes = new byte[capacity];
    }

    public int length() {
        return length;
    }

    /** The backing array, of which the first {@link #length} bytes count. The next write may replace it. */
    public byte[] array() {
        return bytes;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, length);
    }

    /** Drops all but the first {@code kept} bytes. */
    public ByteBuilder cutTo(int kept) {
        length = kept;
        return this;
    }

    /** Drops all bytes, and gives up an array that one large value has grown past {@code capacity}. */
    public void reset(int capacity) {
        length = 0;
        if (bytes.length > capacity) {
            bytes = new byte[capacity];
        }
    }

    public ByteBuilder add(byte one) {
        reserve(1);
        bytes[length++] = one;
        return this;
    }

    public ByteBuilder add(byte[] more) {
        return add(more, 0, more.length);
    }

    public ByteBuilder add(byte[] more, int start, int end) {
        reserve(end - start);
        System.arraycopy(more, start, bytes, length, end - start);
        length += end - start;
        return this;
    }

    /** Adds a number as 7 bits a byte, lowest first. A byte's high bit says that another follows. */
    public ByteBuilder addVarint(long number) {
        reserve(LONGEST_VARINT);
        byte[] out = bytes;
        int at = length;
        long rest = number;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out[at++] = (byte) (rest | 0x80);
        }
        out[at] = (byte) rest;
        length = at + 1;
        return this;
    }

    /** Adds a signed number as a varint in which 0, -1, 1, -2 are 0, 1, 2, 3. This is also Avro's int and long. */
    public ByteBuilder addZigzag(long number) {
        return addVarint((number << 1) ^ (number >> 63));
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.addExact(length, Math.max(more, length / 2)));
        }
    }
}
