package dev.retcon.input.files;

import dev.retcon.config.Input;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.CanonicalJson;
import dev.retcon.input.value.Limits;
import dev.retcon.input.value.Node;
import dev.retcon.input.value.WallClocks;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import org.apache.commons.lang3.function.FailableSupplier;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** Reads a Parquet file, one row group at a time. Each row becomes JSON, and its number stands for its line. */
final class ParquetFile {
    /** A pattern for the file's start. A CSV header could start with the four letters too. */
    static final String MAGIC = "(?s)PAR1[\\x00-\\x08\\x15\\x19].*";

    private static final Set<CompressionCodecName> CODECS = EnumSet.of(
            CompressionCodecName.UNCOMPRESSED,
            CompressionCodecName.SNAPPY,
            CompressionCodecName.GZIP,
            CompressionCodecName.ZSTD,
            CompressionCodecName.LZ4_RAW);

    private final String fileName;
    private final FileRecords out;
    private long rows;

    ParquetFile(String fileName, FileRecords out) {
        this.fileName = fileName;
        this.out = out;
    }

    void read(InputStream in, SourceFields expected) throws IOException {
        try (ParquetFileReader file = open(in)) {
            MessageType schema = file.getFileMetaData().getSchema();
            file.getRowGroups().forEach(group -> group.getColumns().forEach(column -> check(column, schema, expected)));
            out.schema(ParquetValues.columns(schema));
            for (PageReadStore group = parse(file::readNextRowGroup);
                    group != null;
                    group = parse(file::readNextRowGroup)) {
                PageReadStore pages = group;
                RecordReader<Group> reader = parse(() -> new ColumnIOFactory()
                        .getColumnIO(schema)
                        .getRecordReader(pages, new GroupRecordConverter(schema)));
                for (long left = group.getRowCount(); left > 0; left--) {
                    pass(parse(reader::read), expected.hasZone());
                }
            }
        }
    }

    /** A Parquet file is read from its end, and this may come from a pipe. The copy is unlinked as soon as it is open. */
    private ParquetFileReader open(InputStream in) throws IOException {
        Path copy = Files.createTempFile("retcon-parquet", null);
        try {
            try (OutputStream bytes = Files.newOutputStream(copy)) {
                in.transferTo(bytes);
            }
            ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                    .usePageChecksumVerification()
                    .build();
            return parse(() -> ParquetFileReader.open(new LocalInputFile(copy), options));
        } finally {
            Files.delete(copy);
        }
    }

    private void check(ColumnChunkMetaData column, MessageType schema, SourceFields expected) {
        if (!CODECS.contains(column.getCodec())) {
            throw new Refusal(fileName + " is a Parquet file with the codec " + column.getCodec()
                    + ". Write it with Snappy, Zstandard, gzip or none.");
        }
        boolean mayHaveNulls = schema.getMaxDefinitionLevel(column.getPath().toArray()) > 0
                && column.getStatistics().getNumNulls() != 0;
        if (mayHaveNulls && expected.leavesAvroNullsOpen()) {
            throw new Refusal(fileName
                    + " is a Parquet file with nulls, and an input of its topic does not say what a null means. "
                    + Input.AVRO_NULLS_ADVICE);
        }
    }

    private void pass(Group row, boolean hasZone) {
        rows++;
        byte[] json;
        try {
            Node fields = ParquetValues.fields(row);
            json = CanonicalJson.of(hasZone ? WallClocks.asText(fields) : fields)
                    .json();
            if (json.length > Limits.RECORD_BYTES) {
                throw Limits.passed("the row is larger than 16 MiB");
            }
        } catch (BadRecord fault) {
            out.bad(
                    rows,
                    fault.reason(),
                    fault.discreetMessage(),
                    FileRecords.excerpt("Row " + rows + " of a Parquet file"));
            return;
        }
        out.record(rows, json);
    }

    /** The library fails in many ways on bad bytes, and its messages can quote values. */
    private <T> T parse(FailableSupplier<T, IOException> step) {
        try {
            return step.get();
        } catch (IOException | RuntimeException e) {
            throw new Refusal(fileName + " is a Parquet file that is cut short or damaged"
                    + (rows == 0 ? "" : " after row " + rows + ". Rows ahead of the damage were read")
                    + ". Get a whole copy, and give it again.");
        }
    }
}
