package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cli.console.Terminal;
import dev.retcon.engine.model.Refusal;
import dev.retcon.testkit.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MainTest {
    private static final String JOB = "{name: crm, tables: {t: {key: id, inputs: [{topic: in, time: ts}]}}}";

    @Test
    void helpAndVersionAreResults() {
        assertThat(Outcome.of("--help").succeeded().out()).contains("preview", "show", "Exit codes");
        assertThat(Outcome.of("show", "--help").succeeded().out()).contains("--as-of");
        assertThat(Outcome.of("--version").succeeded().out()).startsWith("retcon ");
    }

    @Test
    void wrongCallsAndJobFilesEndWithTwo() {
        for (String[] call : new String[][] {{}, {"previw"}, {"preview"}, {"show", "no-such-job.yaml"}}) {
            Outcome outcome = Outcome.of(call);
            assertThat(outcome.exitCode()).isEqualTo(2);
            assertThat(outcome.out()).isEmpty();
            assertThat(outcome.err()).isNotBlank().doesNotContain("Exception");
        }
        assertThat(Outcome.of("previw").err()).contains("Unknown command: 'previw'", "Did you mean preview?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            load a.csv job.yaml                  | comes first:~  retcon load job.yaml a.csv
            preview - job.yaml --current         | comes first:~  retcon preview job.yaml - --current
            erase a.csv --keys job.yaml          | comes first:~  retcon erase job.yaml --keys a.csv
            undo --file job.yaml a.csv           | comes first:~  retcon undo --file a.csv job.yaml
            load a.csv a.csv                     | must be the job file, as in `retcon load job.yaml ...`
            load a.csv                           | Usage: retcon load [OPTIONS] JOB FILE...
            undo job.yaml a.csv                  | Usage: retcon undo [OPTIONS] JOB
            load job.yaml a.csv --set x          | as in --set x=VALUE
            preview job.yaml a.csv --set =1      | as in --set season=2024
            load job.yaml a.csv --encoding excel | Give a name such as windows-1252
            """)
    void aWrongCallNamesItsRemedyAndMakesNothing(String call, String remedy, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("job.yaml"), JOB);
        Files.writeString(folder.resolve("a.csv"), "id,ts\n1,2025-01-01\n");

        Outcome outcome = Outcome.of(Arrays.stream(call.split(" "))
                .map(word -> word.contains(".") ? folder.resolve(word).toString() : word)
                .toArray(String[]::new));

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.err().replace(folder + "/", "")).contains(remedy.replace('~', '\n'));
        assertThat(folder.resolve(".retcon")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"show", "explain --key 1", "undo --file a.csv", "erase --key 1", "repair", "rebuild"})
    void commandsAgreeOnAJobThatWasNeverUsed(String call, @TempDir Path folder) throws IOException {
        List<String> words = new ArrayList<>(List.of(call.split(" ")));
        words.add(1, Files.writeString(folder.resolve("job.yaml"), JOB).toString());

        assertThat(Outcome.of(words.toArray(String[]::new)).refused())
                .contains("Nothing has been loaded", "`retcon load`");
    }

    @Test
    void aRepairRefusesAFolderThatIsNoSavepoint(@TempDir Path folder) throws IOException {
        Path job = Files.writeString(folder.resolve("job.yaml"), JOB);

        assertThat(Outcome.of("repair", job.toString(), "--from", folder.toString())
                        .refused())
                .contains("There is no savepoint at " + folder);
    }

    @Test
    void aRefusalIsFoundAmongTheCauses() {
        assertThat(reported(new ExecutionException(new IllegalStateException(new Refusal("Mend \033it")))))
                .isEqualTo("Mend \\u001bit\n");
    }

    @Test
    void anUnexpectedFaultPointsToTheLog() {
        assertThat(reported(new IllegalStateException("First line\nsecond line")))
                .contains("First line", ".log")
                .doesNotContain("second line", "\tat ");
    }

    private static String reported(Throwable failure) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream stream = new PrintStream(printed, true, UTF_8);
        assertThat(Failures.report(failure, new Terminal(InputStream.nullInputStream(), stream, stream, false)))
                .isOne();
        return printed.toString(UTF_8);
    }
}
