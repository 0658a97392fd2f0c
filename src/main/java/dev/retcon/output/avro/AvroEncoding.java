package dev.retcon.output.avro;

import dev.retcon.engine.text.ByteBuilder;

/** Avro's binary encoding of what is no number. Numbers and the branches of unions are {@link ByteBuilder#addZigzag}. */
public final class AvroEncoding {
    private AvroEncoding() {}

    public static void addBoolean(ByteBuilder out, boolean truth) {
        out.add((byte) (truth ? 1 : 0));
    }

    /** Adds bytes or the UTF-8 of a string, after their length. */
    public static void addBytes(ByteBuilder out, byte[] value) {
        out.addZigzag(value.length).add(value);
    }
}
