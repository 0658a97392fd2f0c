package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The same two rows, written in the manner of different programs, give the same table. */
class SavedFilesTest {
    private static final String JOB = """
            name: saved
            tables:
              t:
                key: id
                columns: {name: string, spend: decimal, active: boolean}
                inputs: {topic: in, time: updated}
            """;

    static List<Arguments> files() {
        return List.of(
                argumentSet("German Excel", "windows-1252", """
                        Kunden;;;;\r
                        ;;;;\r
                        ID;Updated;Name;Spend;Active\r
                        007;2025-01-13 09:30;Zoë, Z;1.234,5;TRUE\r
                        008;2025-01-14;Tom;-2.000;FALSE\r
                        ;;;;\r
                        """),
                argumentSet("Excel's Unicode text", "x-UTF-16LE-BOM", """
                        id\tupdated\tname\tspend\tactive\r
                        007\t2025-01-13 09:30\t"Zoë, Z"\t"1,234.50"\tTRUE\r
                        008\t2025-01-14\tTom\t"-2,000"\tFALSE\r
                        """),
                argumentSet("PowerShell", "UTF-8", """
                        \uFEFF#TYPE System.Management.Automation.PSCustomObject\r
                        "id","updated","name","spend","active"\r
                        "007","2025-01-13T09:30:00","Zoë, Z","1234.5","True"\r
                        "008","2025-01-14T00:00:00","Tom","-2000","False"\r
                        """),
                argumentSet("pandas", "UTF-8", """
                        ,active,spend,name,updated,id
                        0,True,1234.5,"Zoë, Z",2025-01-13 09:30:00+00:00,007
                        1,False,-2000.0,Tom,2025-01-14 00:00:00+00:00,008"""),
                argumentSet("typed JSON", "UTF-16BE", """
                        [
                          {"id": "007", "updated": "2025-01-13T09:30Z", "name": "Zo\\u00eb, Z",
                           "spend": 1.2345e3, "active": true},

                          {"id": "008", "updated": "2025-01-14", "name": "Tom", "spend": "-2000", "active": false},
                        ]
                        """));
    }

    @ParameterizedTest
    @MethodSource("files")
    void givesTheSameTable(String charset, String text, @TempDir Path folder) throws IOException {
        Path job = Files.writeString(folder.resolve("job.yaml"), JOB);
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        ByteArrayOutputStream messages = new ByteArrayOutputStream();

        int exitCode = Main.run(
                new String[] {
                    "preview",
                    job.toString(),
                    "-",
                    "--current",
                    "--format",
                    "jsonl",
                    "--encoding",
                    charset.contains("BOM") ? "UTF-8" : charset
                },
                new ByteArrayInputStream(text.getBytes(Charset.forName(charset))),
                new PrintStream(printed, true, UTF_8),
                new PrintStream(messages, true, UTF_8));

        assertThat(exitCode).as(messages.toString(UTF_8)).isZero();
        assertThat(printed.toString(UTF_8)).isEqualTo("""
                {"id":"007","name":"Zoë, Z","spend":1234.5,"active":true}
                {"id":"008","name":"Tom","spend":-2000,"active":false}
                """);
    }
}
