package dev.retcon.config;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Turns the bytes of a user's file into text. Nothing is guessed: a wrong guess would misread it in silence. */
public final class TextInput {
    /** Stands for bytes that do not fit. No encoding gives it on its own, since it is half a surrogate pair. */
    private static final char MISFIT = '\uDC00';

    private TextInput() {}

    /** In the encoding that a byte order mark names, or else in the given one. */
    public static Reader open(InputStream bytes, Charset unmarked) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : unmarked;
        // A decoder that throws drops the text ahead of the fault, and with it the number of the line.
        return new InputStreamReader(
                in,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(MISFIT)));
    }

    /** Whether a whole line of such text stands for bytes that do not fit its encoding. */
    public static boolean hasMisfit(String line) {
        return line.indexOf(MISFIT) >= 0 && line.codePoints().anyMatch(c -> c == MISFIT);
    }
}
