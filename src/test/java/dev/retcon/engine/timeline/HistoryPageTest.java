package dev.retcon.engine.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cli.Main;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every table in the manual's page on the history rules is what {@code preview} prints. */
class HistoryPageTest {
    private static final Pattern BLOCK = Pattern.compile("(?s)```(yaml|jsonl|text)\n(.*?)```");

    @Test
    void examplesAreTrue(@TempDir Path folder) throws IOException {
        Path job = folder.resolve("job.yaml");
        Path events = folder.resolve("events.jsonl");
        int examples = 0;
        Matcher block = BLOCK.matcher(Files.readString(Path.of("docs/history.md")));
        while (block.find()) {
            if (block.group(1).equals("text")) {
                assertThat(preview(job, events)).isEqualTo(block.group(2));
                examples++;
            } else {
                Files.writeString(block.group(1).equals("yaml") ? job : events, block.group(2));
            }
        }
        assertThat(examples).isPositive();
    }

    private static String preview(Path job, Path events) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Main.run(
                new String[] {"preview", job.toString(), events.toString()},
                InputStream.nullInputStream(),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
        assertThat(exitCode).as(err.toString(UTF_8)).isZero();
        return out.toString(UTF_8);
    }
}
