package dev.retcon.input.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Reason;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Strict decoding. Jackson lets overlong forms and half surrogate pairs through, and {@code new String} mends them. */
public final class Utf8 {
    private Utf8() {}

    /** @param what names the bytes in the rejection */
    public static CharSequence decode(byte[] bytes, String what) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            return UTF_8.newDecoder().decode(in);
        } catch (CharacterCodingException e) {
            throw new BadRecord(
                    Reason.MALFORMED,
                    what + " is not UTF-8 at byte " + in.position() + "; have its producer send UTF-8");
        }
    }
}
