package dev.retcon.output.avro;

import java.util.Arrays;

/** Avro's binary encoding in the making. It is reused from row to row, so that a record costs one allocation. */
public final class AvroBuffer {
    private static final int LONGEST_NUMBER = 10;

    private byte[] bytes = new byte[512];
    private int length;

    public int length() {
        return length;
    }

    /** Keeps the first bytes only. */
    public AvroBuffer cutTo(int kept) {
        length = kept;
        return this;
    }

    /** Also an int, a length, and the branch of a union. */
    public AvroBuffer addLong(long number) {
        reserve(LONGEST_NUMBER);
        long bits = (number << 1) ^ (number >> 63);
        for (; (bits & ~0x7FL) != 0; bits >>>= 7) {
            bytes[length++] = (byte) (bits | 0x80);
        }
        bytes[length++] = (byte) bits;
        return this;
    }

    public AvroBuffer addBoolean(boolean truth) {
        reserve(1);
        bytes[length++] = (byte) (truth ? 1 : 0);
        return this;
    }

    /** Bytes or text, after their length. */
    public AvroBuffer addSized(byte[] value) {
        return addLong(value.length).add(value);
    }

    public AvroBuffer add(byte[] encoded) {
        return add(encoded, 0, encoded.length);
    }

    public AvroBuffer add(byte[] encoded, int start, int end) {
        reserve(end - start);
        System.arraycopy(encoded, start, bytes, length, end - start);
        length += end - start;
        return this;
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, length);
    }

    private void reserve(int more) {
        if (more > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + more, 2 * bytes.length));
        }
    }
}
