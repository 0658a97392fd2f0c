package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.file.JobFile;
import dev.retcon.testkit.Avro;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Container files that Avro's own library wrote. */
class AvroFileTest {
    private static final Schema SCHEMA = Avro.schema("""
        {'type':'record','name':'R','fields':[
          {'name':'id','type':'string'}, {'name':'day','type':{'type':'int','logicalType':'date'}}]}""");

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "zstandard", "bzip2"})
    void readsEachCodecOverSeveralBlocks(String codec) throws IOException {
        assertThat(read(file(codec, 30_000)))
                .isEqualTo(IntStream.rangeClosed(1, 30_000)
                        .mapToObj(AvroFileTest::expected)
                        .toList());
    }

    @Test
    void gzipAndAddedFieldsWorkAsForAnyFile() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(file("null", 1));
        }
        assertThat(Reading.of(new ByteArrayInputStream(packed.toByteArray()), Map.of("ts", "5"), UTF_8).results)
                .containsExactly("1 {'day':'1970-01-02','id':'customer 1','ts':'5'}");
        assertThat(read(file("deflate", 0))).isEmpty();
    }

    @Test
    void aFileThatIsCutShortAnywhereSaysSo() throws IOException {
        byte[] whole = file("deflate", 3);
        int header = file("deflate", 0).length;
        for (int length = 4; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            if (length != header) {
                assertThatThrownBy(() -> read(cut)).hasMessageContaining("cut short or damaged after record 0");
            }
        }
    }

    @Test
    void aDamagedRecordCostsTheRestOfItsBlock() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>()).create(SCHEMA, bytes)) {
            writer.append(record(1));
            writer.appendEncoded(ByteBuffer.wrap(new byte[] {1}));
            writer.append(record(3));
            writer.sync();
            writer.append(record(4));
        }
        assertThat(read(bytes.toByteArray())).containsExactly(expected(1), "2 malformed", expected(4));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "['null','int']",
                "{'type':'array','items':{'type':'record','name':'In','fields':[{'name':'v','type':['int','null']}]}}"
            })
    void aNullableFieldNeedsAnInputThatSaysWhatNullMeans(String type) throws IOException {
        Schema schema = Avro.schema("{'type':'record','name':'R','fields':[{'name':'v','type':" + type + "}]}");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>()).create(schema, bytes)) {
            writer.append(Avro.datum(schema, type.startsWith("[") ? "{'v':null}" : "{'v':[]}"));
        }
        assertThatThrownBy(() -> read(bytes.toByteArray())).hasMessageContainingAll("nullable field", "nulls: ignore");

        String job = "{name: j, tables: {t: {key: id, inputs: {topic: in, time: ts, nulls: ignore}}}}";
        Reading reading = new Reading();
        new RecordFiles(
                        JobFile.parse(job, Path.of(""), Map.of()).tables(),
                        "in",
                        Map.of(),
                        UTF_8,
                        CsvOptions.NONE,
                        false)
                .read("data", new ByteArrayInputStream(bytes.toByteArray()), reading);
        assertThat(reading.results).singleElement().asString().startsWith("1 {'v':");
    }

    @Test
    void aLocalTimestampIsLeftToTheInputsZone() throws IOException {
        Schema schema = new Schema.Parser().parse("""
                {"type":"record","name":"R","fields":[
                  {"name":"local","type":{"type":"long","logicalType":"local-timestamp-millis"}},
                  {"name":"ts","type":{"type":"long","logicalType":"timestamp-millis"}}]}""");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.create(schema, bytes)
                    .append(new GenericRecordBuilder(schema)
                            .set("local", 0L)
                            .set("ts", 0L)
                            .build());
        }
        String job = "{name: j, tables: {t: {key: id, inputs: {topic: in, time: ts, time_zone: Europe/Paris}}}}";
        Reading reading = new Reading();

        new RecordFiles(
                        JobFile.parse(job, Path.of(""), Map.of()).tables(),
                        "in",
                        Map.of(),
                        UTF_8,
                        CsvOptions.NONE,
                        false)
                .read("data", new ByteArrayInputStream(bytes.toByteArray()), reading);

        assertThat(reading.results)
                .containsExactly("1 {'local':'1970-01-01T00:00:00.000000','ts':'1970-01-01T00:00:00.000000Z'}");
    }

    private static List<String> read(byte[] file) {
        return Reading.of(new ByteArrayInputStream(file), Map.of(), UTF_8).results;
    }

    private static String expected(int number) {
        return number + " {'day':'1970-01-02','id':'customer " + number + "'}";
    }

    private static Object record(int number) {
        return new GenericRecordBuilder(SCHEMA)
                .set("id", "customer " + number)
                .set("day", 1)
                .build();
    }

    private static byte[] file(String codec, int records) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.setCodec(CodecFactory.fromString(codec))
                    .setSyncInterval(200_000)
                    .create(SCHEMA, bytes);
            for (int number = 1; number <= records; number++) {
                writer.append(record(number));
            }
        }
        return bytes.toByteArray();
    }
}
