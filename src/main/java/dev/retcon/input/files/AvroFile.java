package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.codec.AvroBytes;
import dev.retcon.input.codec.AvroReader;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Fields;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.WallClocks;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;

/**
 * Reads an Avro container file. Each record becomes JSON, and its number stands for its line. Avro's own reader is not
 * used: it takes a file that is cut short for a whole one, and believes any length.
 */
final class AvroFile {
    static final String MAGIC = "Obj\u0001";

    private static final int SYNC_BYTES = 16;
    private static final int BLOCK_BYTES = 64 << 20;

    private final String fileName;
    private final InputStream in;
    private final BinaryDecoder numbers;
    private final FileRecords out;
    private long records;

    /** @param in must support marks */
    AvroFile(String fileName, InputStream in, FileRecords out) {
        this.fileName = fileName;
        this.in = in;
        this.numbers = DecoderFactory.get().directBinaryDecoder(in, null);
        this.out = out;
    }

    void read(SourceFields expected) {
        try {
            take(MAGIC.length());
            Map<String, String> header = header();
            AvroReader reader = new AvroReader(List.of(header.getOrDefault("avro.schema", "")));
            if (expected.leavesAvroNullsOpen() && reader.hasNullableField()) {
                throw new Refusal(
                        fileName + " is an Avro file with a nullable field, and an input of its topic does not"
                                + " say what a null means. " + Input.AVRO_NULLS_ADVICE);
            }
            out.schema(reader.columns());
            byte[] sync = take(SYNC_BYTES);
            while (!isAtEnd()) {
                long count = numbers.readLong();
                byte[] block = take(numbers.readLong());
                if (count < 0 || count > BLOCK_BYTES || !Arrays.equals(sync, take(SYNC_BYTES))) {
                    throw damaged();
                }
                byte[] unpacked = unpack(header.getOrDefault("avro.codec", "null"), block);
                readBlock(reader, new AvroBytes(unpacked, 0), count, expected.hasZone());
            }
        } catch (BadRecord schema) {
            throw new Refusal("In " + fileName + ", " + schema.message() + ". " + TextFile.EXPORT);
        } catch (IOException e) {
            throw damaged();
        }
    }

    private Map<String, String> header() throws IOException {
        Map<String, String> header = new HashMap<>();
        for (long left = entries(); left > 0; left = left > 1 ? left - 1 : entries()) {
            header.put(new String(take(numbers.readLong()), UTF_8), new String(take(numbers.readLong()), UTF_8));
            header.keySet().retainAll(List.of("avro.schema", "avro.codec"));
        }
        return header;
    }

    private long entries() throws IOException {
        long count = numbers.readLong();
        if (count < 0) {
            numbers.readLong();
        }
        return count < 0 ? -count : count;
    }

    /** Nothing marks where a record ends, so one that cannot be read costs the rest of its block. */
    private void readBlock(AvroReader reader, AvroBytes block, long count, boolean hasZone) {
        long last = records + count;
        try {
            while (records < last) {
                records++;
                Node record = reader.readNext(block, Limits.RECORD_BYTES);
                if (record instanceof Fields) {
                    out.record(
                            records,
                            CanonicalJson.of(hasZone ? WallClocks.asText(record) : record)
                                    .json());
                } else {
                    bad(Reason.MALFORMED, "found another value where an Avro record should be");
                }
            }
            if (!block.isAtEnd()) {
                throw damaged();
            }
        } catch (BadRecord fault) {
            String lost = records < last ? "; the rest of its block, up to record " + last + ", is lost with it" : "";
            bad(fault.reason(), fault.discreetMessage() + lost);
            records = last;
        }
    }

    private void bad(Reason reason, String message) {
        out.bad(records, reason, message, FileRecords.excerpt("Record " + records + " of an Avro file"));
    }

    private byte[] unpack(String codec, byte[] block) throws IOException {
        InputStream packed = new ByteArrayInputStream(block);
        return switch (codec) {
            case "null" -> block;
            case "deflate" -> {
                DeflateParameters raw = new DeflateParameters();
                raw.setWithZlibHeader(false);
                yield all(new DeflateCompressorInputStream(packed, raw));
            }
            case "snappy" -> snappy(block);
            case "zstandard" -> all(new ZstdCompressorInputStream(packed));
            case "bzip2" -> all(new BZip2CompressorInputStream(packed));
            default ->
                throw new Refusal(fileName + " is an Avro file with the codec " + BadRecord.show(codec)
                        + ". Write it with deflate, snappy, zstandard, bzip2 or none.");
        };
    }

    /** A checksum of the unpacked bytes follows the packed ones. */
    private byte[] snappy(byte[] block) throws IOException {
        int length = block.length - Integer.BYTES;
        if (length < 0) {
            throw damaged();
        }
        byte[] unpacked = all(new SnappyCompressorInputStream(new ByteArrayInputStream(block, 0, length), 64 << 10));
        CRC32 sum = new CRC32();
        sum.update(unpacked);
        if ((int) sum.getValue() != ByteBuffer.wrap(block).getInt(length)) {
            throw damaged();
        }
        return unpacked;
    }

    private byte[] all(InputStream unpacking) throws IOException {
        try (unpacking) {
            byte[] bytes = unpacking.readNBytes(BLOCK_BYTES);
            if (unpacking.read() >= 0) {
                throw tooLarge();
            }
            return bytes;
        }
    }

    private byte[] take(long length) throws IOException {
        if (length > BLOCK_BYTES) {
            throw tooLarge();
        }
        byte[] bytes = in.readNBytes((int) Math.max(0, length));
        if (bytes.length != length) {
            throw new EOFException();
        }
        return bytes;
    }

    private boolean isAtEnd() throws IOException {
        in.mark(1);
        boolean ended = in.read() < 0;
        in.reset();
        return ended;
    }

    private Refusal tooLarge() {
        return new Refusal(fileName + " is an Avro file that is damaged after record " + records
                + ", or has a block of over 64 MiB there. Write it with a smaller sync interval.");
    }

    private Refusal damaged() {
        return new Refusal(fileName + " is an Avro file that is cut short or damaged after record " + records
                + ". Records ahead of the damage were read. Get a whole copy, and give it again.");
    }
}
