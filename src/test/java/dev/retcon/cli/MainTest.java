package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cli.console.Terminal;
import dev.retcon.model.Refusal;
import dev.retcon.testkit.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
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

    @Test
    void aRepairRefusesAFolderThatIsNoSavepoint(@TempDir Path folder) throws IOException {
        Path job = Files.writeString(
                folder.resolve("job.yaml"), "{name: crm, tables: {t: {key: id, inputs: [{topic: in, time: ts}]}}}");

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
