package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.engine.model.Refusal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordFilesTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsUnicodeByItsMarkOrItsNameAndGzip(String charset) throws IOException {
        // Rows of odd length, so that some buffer ends inside a character.
        for (String text : List.of("id\n" + "ë😀x\n".repeat(9000), "\n" + "{\"id\":\"ë😀x\"}\n".repeat(9000))) {
            for (String mark : List.of("", "\uFEFF")) {
                byte[] bytes = (mark + text).getBytes(Charset.forName(charset));
                Charset named = mark.isEmpty() ? Charset.forName(charset) : ISO_8859_1;
                List<String> results = Reading.of(new ByteArrayInputStream(bytes), Map.of(), named).results;
                assertThat(results).hasSize(9000).allMatch(result -> result.endsWith(" {'id':'ë😀x'}"));
                assertThat(Reading.of(new ByteArrayInputStream(gzip(bytes)), Map.of(), named).results)
                        .isEqualTo(results);
            }
        }
    }

    @Test
    void utf16WithoutAMarkOrWithHalfACharacterIsRefused() {
        assertThatThrownBy(() -> Reading.of("id\nX".getBytes(UTF_16LE))).hasMessageContaining("--encoding UTF-16LE");

        byte[] bytes = "\uFEFFid\nX\nb\nc".getBytes(UTF_16LE);
        bytes[9] = (byte) 0xD8;
        assertThatThrownBy(() -> Reading.of(bytes)).hasMessageContaining("Line 2 ");
    }

    @Test
    void readsEveryMemberOfAGzipPipe() throws IOException {
        InputStream pipe = new SequenceInputStream(
                new ByteArrayInputStream(gzip("{}\n".getBytes(UTF_8))),
                new ByteArrayInputStream(gzip("{ }\n".getBytes(UTF_8))));
        assertThat(Reading.of(pipe, Map.of()).results).containsExactly("1 {}", "2 { }");
    }

    @Test
    void refusesGzipThatIsCutShort() throws IOException {
        byte[] packed = gzip("{\"a\":1}\n".repeat(50_000).getBytes(UTF_8));
        assertThatThrownBy(() -> Reading.of(Arrays.copyOf(packed, packed.length - 20)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("cut short");
    }

    @ParameterizedTest
    @CsvSource({"[Content_Types].xml, Excel workbook", "data.csv, zip archive"})
    void namesAZipFile(String entry, String what) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry(entry));
        }
        assertThatThrownBy(() -> Reading.of(bytes.toByteArray())).hasMessageContaining(what);
    }

    @Test
    void namesParquet() {
        assertThatThrownBy(() -> Reading.of("PAR1\u0015\u0004")).hasMessageContaining("a Parquet file");
    }

    @Test
    void namesAWebPage() {
        assertThatThrownBy(() -> Reading.of("<!DOCTYPE html>\n<p>Sign in</p>")).hasMessageContaining("a web page");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "id,ts,name", "<html>Bad Gateway</html>"})
    void aBadFirstLineOfJsonLinesCostsOnlyItself(String line) {
        Reading reading = new Reading();
        InputStream in = new ByteArrayInputStream((line + "\n{\"id\":1}\n").getBytes(UTF_8));
        new RecordFiles(Reading.TABLES, "in", Map.of(), UTF_8, CsvOptions.NONE, false).read("data.jsonl", in, reading);
        assertThat(reading.results).containsExactly("1 malformed", "2 {'id':1}");
    }

    @Test
    void anEmptyFileHasNoRecords() {
        for (String text : List.of("", "\uFEFF", " \r\n", "[]", "id,ts\n")) {
            assertThat(Reading.of(text).results).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            { }                                   | 1 {'ts':'7'}
            {'a':1.50 , 'ts':1,'b':{'ts':','}}    | 1 {'a':1.50,'b':{'ts':','},'ts':'7'}
            {'payload':{'a':[1]},'schema':null}   | 1 {'payload':{'a':[1],'ts':'7'},'schema':null}
            id~1                                  | 2 {'id':'1','ts':'7'}
            """)
    void setsAFieldInEachRecord(String text, String expected) {
        byte[] bytes = text.replace('\'', '"').replace('~', '\n').getBytes(UTF_8);
        assertThat(Reading.of(new ByteArrayInputStream(bytes), Map.of("ts", "7")).results)
                .containsExactly(expected);
    }

    @Test
    void aMutatedFileGivesRecordsFaultsOrARefusal() {
        List<String> samples = List.of(
                "[\n {\n  \"id\": \"a\\\"\",\n  \"o\": [{\"p\": 1}]\n },\n {\"id\": 2}\n]\n{\"id\":3}\n",
                "Title\nid;ts;spend;tags\r\n\"a\"\"\n\";1;1.234,5;[1]\r\nb;2;1,234;\r\n",
                "id, ts, spend\n\"a\", \"1\", 1.5\n");
        String alphabet = "\"\"\"{}[],;:\\\n\r\t 0a\0\u000Bÿ";
        Random random = new Random(1);
        int readable = 0;
        for (int round = 0; round < 6000; round++) {
            StringBuilder text = new StringBuilder(samples.get(round % samples.size()));
            for (int edits = 1 + random.nextInt(4); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                text.replace(at, at + random.nextInt(3), "" + alphabet.charAt(random.nextInt(alphabet.length())));
            }
            InputStream in = new ByteArrayInputStream(text.toString().getBytes(ISO_8859_1));
            try {
                assertThat(Reading.of(in, Map.of("x", "y")).results)
                        .as("%s", text)
                        .allMatch(result -> result.matches("(?s)\\d+ (malformed|bad_value|\\{.*'x':'y'})"));
                readable++;
            } catch (Refusal e) {
                assertThat(e.getMessage()).containsAnyOf("no CSV header", "not valid JSON", "--encoding");
            }
        }
        assertThat(readable).isGreaterThan(3000);
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }
}
