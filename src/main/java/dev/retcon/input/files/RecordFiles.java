package dev.retcon.input.files;

import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads files of JSON, CSV, Avro or Parquet as the records of one topic. What a file holds decides how; its name settles doubt. */
public final class RecordFiles {
    private static final int START_LENGTH = 256;
    private static final int SAMPLE_LENGTH = 64 << 10;
    private static final Pattern JSON_NAME = Pattern.compile("(?i)\\.(json|jsonl|ndjson)(\\.gz)?$");
    private static final Pattern JSON_START = Pattern.compile("\\s*+(?:\\[\\s*+)?\\{\\s*+[\"}]");
    private static final Pattern RECORD_LINE = Pattern.compile("(?m)^\\[?\\{ ?\"");
    private static final Pattern MARKUP = Pattern.compile("(?i)\\s*+<(\\?xml|!doctype|html)");
    private static final Pattern JSON_LINE = Pattern.compile("\\A\\s*+\\[|(?m)^[ \\t\\[\\x1E]*+\\{");

    private final SourceFields fields;
    private final Map<String, String> set;

    private final Charset encoding;
    private final CsvOptions csv;
    private final boolean force;
    private final boolean areSamples;

    /**
     * @param tables none for samples, which are read before there is a job file
     * @param set fields that each record gains, in place of any that it has by those names
     * @param encoding of a file without a byte order mark
     * @param force whether full rows may lack a column
     */
    public RecordFiles(
            List<Table> tables,
            String topic,
            Map<String, String> set,
            Charset encoding,
            CsvOptions csv,
            boolean force) {
        this.csv = csv;
        this.encoding = encoding;
        this.force = force;
        this.areSamples = tables.isEmpty();
        this.fields = new SourceFields(tables, topic, set.keySet());
        this.set = Map.copyOf(set);
    }

    /**
     * Streams one file to {@code out}, and leaves {@code in} open.
     *
     * @throws Refusal if the file cannot be read at all, or not to its end
     */
    public void read(String fileName, InputStream in, FileRecords out) {
        FileRecords records = set.isEmpty() ? out : new AddedFields(set, out);
        try (InputStream bytes = TextFile.unpack(in)) {
            if (TextFile.head(bytes).startsWith(AvroFile.MAGIC)) {
                new AvroFile(fileName, bytes, records).read(fields);
            } else if (TextFile.head(bytes).matches(ParquetFile.MAGIC)) {
                new ParquetFile(fileName, records).read(bytes, fields);
            } else {
                read(fileName, new Lines(fileName, TextFile.open(fileName, bytes, encoding)), records);
            }
        } catch (IOException e) {
            throw new Refusal(
                    e instanceof EOFException || String.valueOf(e.getMessage()).matches("(?i).*(gzip|\\.gz).*")
                            ? fileName
                                    + " is a gzip file that is cut short or damaged. Records ahead of the damage were read. Get a whole copy, and give it again."
                            : "Cannot read " + fileName + ": " + e.getMessage());
        }
    }

    private @Nullable CsvHeader header(String fileName, Lines lines, String sample, boolean namedJson)
            throws IOException {
        if (!csv.header().isEmpty() && !sample.isBlank()) {
            return CsvHeader.given(fileName, lines, csv);
        }
        if (!areSamples) {
            return CsvHeader.find(lines, fields, csv.escape());
        }
        return namedJson || RECORD_LINE.matcher(sample).find() ? null : CsvHeader.byShape(lines, csv.escape());
    }

    private void read(String fileName, Lines lines, FileRecords out) throws IOException {
        JsonRecords json = new JsonRecords(fileName, lines, fields.hashes(), out);
        // Only the start, so that a slow pipe of JSON is not kept waiting.
        if (JSON_START.matcher(lines.sample(START_LENGTH)).lookingAt()) {
            json.read();
            return;
        }
        String sample = lines.sample(SAMPLE_LENGTH);
        boolean namedJson = JSON_NAME.matcher(fileName).find();
        // A bad first line of JSON Lines can look like anything, such as a CSV header or a server's error page.
        boolean startsAsMarkup = MARKUP.matcher(sample).lookingAt();
        if (RECORD_LINE.matcher(sample).find() && (namedJson || startsAsMarkup)) {
            json.read();
            return;
        }
        if (startsAsMarkup) {
            throw new Refusal(fileName + " is XML or a web page. " + TextFile.EXPORT);
        }
        CsvHeader header = header(fileName, lines, sample, namedJson);
        if (header != null) {
            HeaderCheck check = new HeaderCheck(fileName, header.names(), fields);
            check.requireClear();
            if (!force) {
                check.requireWhole();
            }
            out.header(check.doubt());
            new CsvRecords(header, check, out).read(lines);
        } else if (sample.isBlank() || namedJson || JSON_LINE.matcher(sample).find()) {
            json.read();
        } else if (areSamples) {
            throw new Refusal(
                    fileName
                            + " is not JSON, and has no CSV header with two or more names. Add a header row, or give one with --header.");
        } else {
            throw new Refusal(fileName + " is not JSON, and has no CSV header: none of its first " + CsvHeader.MOST_ROWS
                    + " rows names " + String.join(" or ", fields.required())
                    + ". Add a header row, give one with --header, or name the"
                    + " file's own columns in the input's fields and time.");
        }
    }
}
