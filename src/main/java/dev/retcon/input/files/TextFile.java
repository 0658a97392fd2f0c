package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.TextInput;
import dev.retcon.engine.model.Refusal;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;

/** Opens a file as text: takes gzip off, and names the kinds of file that hold none. */
final class TextFile {
    static final String EXPORT = "Export it as JSON Lines or CSV.";

    private static final int HEAD_BYTES = 512;
    private static final int BUFFER_BYTES = 64 << 10;
    private static final String SAVE_AS_CSV = "Save the sheet as CSV UTF-8.";
    private static final String UNPACK = "Unpack it first: only gzip is read as it is.";

    private record Foreign(Pattern head, String what, String remedy) {
        Foreign(String head, String what, String remedy) {
            this(Pattern.compile(head, Pattern.DOTALL), what, remedy);
        }
    }

    private static final List<Foreign> FOREIGN = List.of(
            new Foreign(
                    "PK\\x03\\x04.*(\\[Content_Types]|xl/|_rels/|docProps/)", "an Excel workbook (xlsx)", SAVE_AS_CSV),
            new Foreign("PK\\x03\\x04.*opendocument", "an OpenDocument spreadsheet", SAVE_AS_CSV),
            new Foreign("\\xD0\\xCF\\x11\\xE0", "an Excel workbook (xls)", SAVE_AS_CSV),
            new Foreign("PK(\\x03\\x04|\\x05\\x06)", "a zip archive", UNPACK),
            new Foreign(".{257}ustar[\\x00 ]{2}|.{257}ustar\\x0000", "a tar archive", UNPACK),
            new Foreign("BZh\\d1AY", "a bzip2 file", UNPACK),
            new Foreign("\\x28\\xB5\\x2F\\xFD", "a Zstandard file", UNPACK),
            new Foreign("\\xFD7zXZ", "an xz file", UNPACK),
            new Foreign(ParquetFile.MAGIC, "a Parquet file", EXPORT),
            new Foreign(AvroFile.MAGIC, "an Avro file", EXPORT),
            new Foreign("%PDF-", "a PDF document", EXPORT));

    /** Such bytes fit UTF-8, so nothing else would name the cause. */
    private static final Pattern UNMARKED_UTF_16 = Pattern.compile("(\\x00[ -~\\s]){2}|([ -~\\s]\\x00){2}");

    private TextFile() {}

    /** The file without its gzip. Closing the result leaves {@code given} open. */
    static InputStream unpack(InputStream given) throws IOException {
        InputStream in = new BufferedInputStream(CloseShieldInputStream.wrap(given), BUFFER_BYTES);
        // Twice at most: a download sometimes packs what was packed already.
        for (int layers = 0; layers < 2 && head(in).startsWith("\u001F\u008B"); layers++) {
            in = new BufferedInputStream(new GzipCompressorInputStream(in, true), BUFFER_BYTES);
        }
        return in;
    }

    /** Takes what {@link #unpack} gives. */
    static Reader open(String fileName, InputStream in, Charset encoding) throws IOException {
        String head = head(in);
        for (Foreign foreign : FOREIGN) {
            if (foreign.head().matcher(head).lookingAt()) {
                in.close();
                throw new Refusal(fileName + " is " + foreign.what() + ". " + foreign.remedy());
            }
        }
        if (encoding.equals(UTF_8) && UNMARKED_UTF_16.matcher(head).lookingAt()) {
            in.close();
            throw new Refusal(
                    "Line 1 of " + fileName
                            + " has zero bytes, as UTF-16 without a byte order mark does. Give --encoding UTF-16LE or --encoding UTF-16BE.");
        }
        return TextInput.open(in, encoding);
    }

    /** The first bytes, which stay to be read. */
    static String head(InputStream in) throws IOException {
        in.mark(HEAD_BYTES);
        byte[] head = in.readNBytes(HEAD_BYTES);
        in.reset();
        return new String(head, ISO_8859_1);
    }
}
