package dev.retcon.read.sort;

import dev.retcon.engine.text.ByteBuilder;
import java.math.BigDecimal;

/** Builds a rank from several values, so that the bytes of two ranks compare as their values do, one after another. */
public final class RankBuilder {
    private final ByteBuilder bytes = new ByteBuilder(64);

    public RankBuilder addByte(int unsigned) {
        bytes.add((byte) unsigned);
        return this;
    }

    public RankBuilder addNumber(long number) {
        long unsigned = number ^ Long.MIN_VALUE;
        for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            bytes.add((byte) (unsigned >>> shift));
        }
        return this;
    }

    /** Its sign decides first, then the place of its first digit, and then its digits. */
    public RankBuilder addDecimal(BigDecimal number) {
        int sign = number.signum();
        BigDecimal shortest = number.stripTrailingZeros();
        addByte(1 + sign).addNumber(sign * ((long) shortest.precision() - shortest.scale()));
        // Around the middle of a byte's range, a negative number's digits count downward, and the end sorts nearest to
        // zero.
        String digits = shortest.unscaledValue().abs().toString();
        for (int i = 0; i < digits.length(); i++) {
            addByte(128 + sign * digits.charAt(i));
        }
        return addByte(128);
    }

    /** UTF-8 has no byte 0xFF, so adding one to each byte keeps the order and frees 0 to mark the end. */
    public RankBuilder addText(byte[] utf8, int start, int end) {
        for (int i = start; i < end; i++) {
            addByte(utf8[i] + 1);
        }
        return addByte(0);
    }

    /** Returns the rank, and starts the next. */
    public byte[] build() {
        byte[] rank = bytes.toBytes();
        bytes.cutTo(0);
        return rank;
    }
}
