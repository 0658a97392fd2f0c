package dev.retcon.input.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.retcon.config.file.JobFile;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Unloads: no header, escapes, and empty cells that mean null. Apostrophes stand for quotes. */
class CsvOptionsTest {
    private static final List<String> NAMES = List.of("id", "ts", "name");

    @ParameterizedTest
    @ValueSource(strings = {",", ";", "\t", "|"})
    void aGivenHeaderFindsItsSeparator(String separator) {
        assertThat(read("", new CsvOptions(NAMES, null), "1~5~'a,b;c'\r\n\r\n2~6\r\n".replace("~", separator)))
                .containsExactly("1 {'id':'1','ts':'5','name':'a,b;c'}", "3 {'id':'2','ts':'6'}");
    }

    @Test
    void aGivenHeaderMustFitTheRows() {
        assertThatThrownBy(() -> read("", new CsvOptions(NAMES, null), "1,5\n2,6\n"))
                .hasMessageContaining("--header names 3 cells");
    }

    @Test
    void anEscapeHidesQuotesSeparatorsLineBreaksAndItself() {
        String file = """
            id|ts|name
            1|5|'a \\'b\\' \uD83D\uDC01\\\\'
            2|5|a\\|b\\
            c
            3|5|'a\\'
            b'
            4|5|\\N
            """;
        assertThat(read("", new CsvOptions(List.of(), '\\'), file))
                .containsExactly(
                        "2 {'id':'1','ts':'5','name':'a \\'b\\' \uD83D\uDC01\\\\'}",
                        "3 {'id':'2','ts':'5','name':'a|b\\nc'}",
                        "5 {'id':'3','ts':'5','name':'a\\'\\nb'}",
                        "7 {'id':'4','ts':'5','name':'\\\\N'}");
    }

    @Test
    void anEmptyCellIsNullOnlyWhereAllInputsSaySo() {
        String file = "id,ts,name\n1,5,\n";
        assertThat(read("null_values: ['']", CsvOptions.NONE, file))
                .containsExactly("2 {'id':'1','ts':'5','name':null}");
        assertThatThrownBy(() -> read("null_values: ['']}, {topic: in, time: ts", CsvOptions.NONE, file))
                .hasMessageContaining("null_values");
    }

    @Test
    void fullRowsNeedOneOfAColumnsFields() {
        String input = "rows: full, fields: {name: [Name, Title]}";
        assertThat(read(input, CsvOptions.NONE, "id,ts,Title\n1,5,a\n")).hasSize(1);
        assertThatThrownBy(() -> read(input, CsvOptions.NONE, "id,ts\n1,5\n"))
                .hasMessageContaining("no header for \"Name\"");
    }

    private static List<String> read(String input, CsvOptions options, String text) {
        String job = "{name: j, tables: {t: {key: id, inputs: [{topic: in, time: ts, " + input + "}]}}}";
        Reading reading = new Reading();
        new RecordFiles(JobFile.parse(job, Path.of(""), Map.of()).tables(), "in", Map.of(), UTF_8, options, false)
                .read("data", new ByteArrayInputStream(text.replace('\'', '"').getBytes(UTF_8)), reading);
        return reading.results;
    }
}
