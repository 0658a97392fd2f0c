package dev.retcon.input.codec;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Reason;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Leaf;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Utf8;
import java.util.Arrays;

/**
 * A cursor over Avro's binary encoding, which also counts down a record's limits. A few damaged bytes can claim
 * gigabytes of text or of nulls, and Avro's own decoder would allocate them. This one checks each claim first.
 */
public final class AvroBytes {
    private final byte[] bytes;
    private int at;

    /** How many more bytes the values may take as JSON. */
    private long room;

    private int fields;
    private String field = "";

    public AvroBytes(byte[] bytes, int start) {
        this.bytes = bytes;
        this.at = start;
    }

    public boolean isAtEnd() {
        return at == bytes.length;
    }

    void startRecord(long jsonBytes) {
        room = jsonBytes;
        startMessage();
    }

    void startMessage() {
        fields = 0;
        field = "";
    }

    /** The field that is being read, for messages. */
    String field() {
        return field;
    }

    void enter(String name) {
        field = name;
        if (++fields > Limits.FIELDS) {
            throw Limits.tooManyFields(name);
        }
    }

    void spend(long jsonBytes) {
        requireRoom(jsonBytes);
        room -= jsonBytes;
    }

    void requireRoom(long jsonBytes) {
        if (jsonBytes > room) {
            throw Limits.passed("the record passes 16 MiB once it is decoded, at field " + BadRecord.show(field));
        }
    }

    long readLong() {
        long bits = 0;
        for (int shift = 0; shift < Long.SIZE && at < bytes.length; shift += 7) {
            byte next = bytes[at++];
            bits |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return (bits >>> 1) ^ -(bits & 1);
            }
        }
        throw damaged();
    }

    int readInt() {
        long number = readLong();
        if (number != (int) number) {
            throw damaged();
        }
        return (int) number;
    }

    /** Reads the index of a union's branch or an enum's symbol, which must be below {@code count}. */
    int readIndex(int count) {
        long index = readLong();
        if (index < 0 || index >= count) {
            throw damaged();
        }
        return (int) index;
    }

    /** The number of items in the next block of an array or map; 0 at its end. */
    long readCount() {
        long count = readLong();
        if (count == Long.MIN_VALUE) {
            throw damaged();
        }
        if (count < 0) {
            // The block's size follows, for readers that skip it.
            readLong();
        }
        requireRoom(Math.abs(count));
        return Math.abs(count);
    }

    /** Reads {@code length} bytes as a little-endian number. */
    long readBits(int length) {
        int start = take(length);
        long bits = 0;
        for (int i = length - 1; i >= 0; i--) {
            bits = bits << 8 | (bytes[start + i] & 0xFF);
        }
        return bits;
    }

    byte[] readBytes(long length) {
        int start = take(length);
        requireRoom(length);
        return Arrays.copyOfRange(bytes, start, at);
    }

    /** Plain ASCII is its own JSON, so it is copied and never decoded. */
    Leaf readText() {
        int start = take(readLong());
        int length = at - start;
        long escapes = 0;
        boolean ascii = true;
        for (int i = start; i < at; i++) {
            byte next = bytes[i];
            if (next < 0) {
                ascii = false;
            } else if (next < ' ' || next == '"' || next == '\\') {
                escapes += next < '\b' || (next > '\r' && next < ' ') ? 5 : 1;
            }
        }
        requireRoom(length + escapes);
        if (!ascii || escapes > 0) {
            byte[] text = Arrays.copyOfRange(bytes, start, at);
            return Leaf.ofText(
                    Utf8.decode(text, "field " + BadRecord.show(field)).toString());
        }
        byte[] json = new byte[length + 2];
        System.arraycopy(bytes, start, json, 1, length);
        json[0] = '"';
        json[length + 1] = '"';
        return new Leaf(Literal.ofJson(json));
    }

    BadRecord damaged() {
        return new BadRecord(
                Reason.MALFORMED,
                "the Avro bytes do not fit their schema near byte " + at + ", at field " + BadRecord.show(field)
                        + "; they are damaged, or were written with another registry");
    }

    /** Skips {@code length} bytes, and returns where they start. */
    private int take(long length) {
        if (length < 0 || length > bytes.length - at) {
            throw damaged();
        }
        at += (int) length;
        return at - (int) length;
    }
}
