package dev.retcon.cli;

import static dev.retcon.cli.PreviewFolder.BRIEF;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreviewTest {
    @TempDir
    Path folder;

    @Test
    void rejectionsAreSummedUpAfterTheFirstTwenty() {
        PreviewFolder files = new PreviewFolder(folder, PreviewFolder.BRIEF + ", columns: {n: long}");
        String[] lines = new String[30];
        Arrays.setAll(lines, i -> i < 27 ? "{'id':'a','ts':" + i + ",'n':'x" + i + "'}" : "{'id':'a','ts':'never'}");

        Outcome preview = files.file(lines).preview();

        assertThat(preview.exitCode()).isEqualTo(3);
        assertThat(preview.err().lines().filter(line -> line.matches(".+?:\\d+: [a-z_]+: .*")))
                .hasSize(20);
        assertThat(preview.err())
                .containsSubsequence(
                        "first 20 of 30 rejections",
                        "27 bad_value in field \"n\", first at line 1 ",
                        "3 bad_time in field \"ts\", first at line 28 ");
    }

    @Test
    void listsByKeyAndStartWhateverOutputsAreDeclared() {
        PreviewFolder files = new PreviewFolder(
                        folder,
                        BRIEF + ", columns: {id: long, a: string}, outputs: [{topic: c, rows: current, style:"
                                + " retract, schema: connect}]")
                .file("{'id':10,'ts':1,'a':'x'}", "{'id':9,'ts':10,'a':'z'}", "{'id':9,'ts':2,'a':'y'}");

        assertThat(files.rows()).containsExactly("9,y,2,10,false", "9,z,10,,true", "10,x,1,,true");
        assertThat(files.rows("--current")).containsExactly("9,z", "10,x");
        assertThat(files.rows("--key", "1e1")).containsExactly("10,x,1,,true");
        assertThat(files.rows("--current", "--as-of", "9")).containsExactly("9,y", "10,x");
    }

    @Test
    void eachFileIsWrittenAsItsNetEffect() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF)
                .file("{'id':'b','ts':1,'a':1}", "{'id':'a','ts':1,'a':1}", "{'id':'b','ts':5,'a':2}")
                .file("{'id':'b','ts':3,'op':'delete'}", "{'id':'a','ts':1,'a':1}");

        assertThat(files.rows("--changes"))
                .map(row -> row.replaceFirst("(,[^,]+){2}$", ""))
                .containsExactly(
                        "b,1,1,5,false,INSERT,false",
                        "b,2,5,,true,INSERT,false",
                        "a,1,1,,true,INSERT,false",
                        "b,1,1,5,false,DELETE,true",
                        "b,1,1,3,false,INSERT,true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            names: {valid_from: a1, valid_to: a2} | - x x x y y - - z z
            open_end: 9                           | - x x x y y - - z z
            valid_to: last_seen                   | - x x - y - - - z -
            """)
    void findsTheVersionAtEachTime(String setting, String valuesFromTimeZeroOn) {
        PreviewFolder files = new PreviewFolder(folder, "key: [id], time_type: number, " + setting)
                .file(
                        "{'id':'k','ts':1,'v':'x'}",
                        "{'id':'k','ts':2,'v':'x'}",
                        "{'id':'k','ts':4,'v':'y'}",
                        "{'id':'k','ts':6,'op':'delete'}",
                        "{'id':'k','ts':8,'v':'z'}");

        String[] values = valuesFromTimeZeroOn.split(" ");
        for (int time = 0; time < values.length; time++) {
            String rows = String.join("\n", files.rows("--current", "--as-of", Integer.toString(time)));
            assertThat(rows).as("at %d", time).isEqualTo(values[time].equals("-") ? "" : "k," + values[time]);
        }
    }

    @Test
    void findsAKeyOfEveryType() {
        PreviewFolder files = new PreviewFolder(
                        folder,
                        "key: [m, b, d, t], time_type: number,"
                                + " columns: {m: 'decimal(5,2)', b: boolean, d: date, t: timestamp}")
                .file("{'ts':1,'m':1.5,'b':true,'d':'2025-01-02','t':'2025-01-02T10:00:00Z'}");

        assertThat(files.rows(
                        "--current", "--key=1.5", "--key=TRUE", "--key=2025-01-02", "--key=2025-01-02T11:00:00+01:00"))
                .containsExactly("1.50,true,2025-01-02,2025-01-02T10:00:00.000000Z");
    }

    @Test
    void reportsEachRejectionOnOneLineAndPrintsTheRest() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF + ", max_row_bytes: 2000")
                .file(
                        "{'id':'k','ts':1}",
                        "{'id':'k','ts':'a\\nb\\u001b[2J'}",
                        "{oops",
                        "{'id':'big','ts':1,'a':'" + "x".repeat(2000) + "'}");

        Outcome outcome = files.preview("--format", "csv", "--current");
        String file = folder.resolve("1.jsonl").toString();
        assertThat(outcome.exitCode()).isEqualTo(3);
        assertThat(outcome.out()).isEqualTo("id,_too_large\nbig,true\nk,\n");
        assertThat(outcome.err()).doesNotContain("\033");
        assertThat(outcome.err().lines())
                .filteredOn(line -> !line.startsWith("warning: "))
                .map(line -> line.replaceFirst("(:\\d+: \\w+): .*", "$1"))
                .containsExactly(file + ":2: bad_time", file + ":3: malformed", file + ":4: over_limit");
        assertThat(files.preview("--rejected", "--format", "jsonl").out().lines())
                .hasSize(3)
                .element(1)
                .asString()
                .contains("\"line\":3,\"reason\":\"malformed\"", "{oops");
    }

    @Test
    void lineageNamesTheFileAndSetAddsAField() {
        PreviewFolder files = new PreviewFolder(folder, BRIEF + ", lineage: true").file("{'id':'k'}");

        assertThat(files.rows("--set", "ts=2024")).singleElement().asString().startsWith("k,2024,,true,1.jsonl,20");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --current --changes | only one of
            --changes --as-of 1 | --as-of
            --as-of soon        | --as-of
            --key 1 --key 2     | once for each key column
            --key x             | which is a long
            --key 1e999999999   | which is a long
            --table other       | It has: t.
            --topic other       | input topics: in.
            --format xml        | JSONL
            --curent            | Did you mean --current?
            --set x             | FIELD=VALUE
            missing.json        | There is no file missing.json
            src                 | src is a folder
            - -                 | only once
            """)
    void aWrongCallSaysWhatIsWrong(String options, String message) {
        Outcome outcome = new PreviewFolder(folder, BRIEF + ", columns: {id: long}")
                .file("{'id':1,'ts':1}")
                .preview(options.split(" "));

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).contains(message).doesNotContain("Exception");
    }
}
