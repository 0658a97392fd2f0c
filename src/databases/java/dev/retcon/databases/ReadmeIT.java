package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.consumers.Manual;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's way from a CSV file to an SQL query, as it stands there: in a shell, on the embedded broker. */
class ReadmeIT {
    @Test
    void ordersAreJoinedToTheCustomerAsItThenWas(@TempDir Path folder, @TempDir Path database) throws Exception {
        Files.writeString(folder.resolve("job.yaml"), blocks("yaml").get(0));
        Files.createSymbolicLink(folder.resolve("bin"), Path.of("bin").toAbsolutePath());
        Path output = folder.resolve("output");
        try (PostgresServer server = new PostgresServer(database)) {
            ProcessBuilder shell = new ProcessBuilder("bash", "-euc", String.join("", blocks("sh")))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile());
            shell.environment().put("DATABASE_URL", server.url());
            shell.environment().put("PSQLRC", "/dev/null");
            int exitCode =
                    shell.start().onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();

            String printed = Files.readString(output).replaceAll(" +\n", "\n");
            assertThat(exitCode).as(printed).isZero();
            assertThat(printed).contains(blocks("text").get(0));
        }
    }

    private static List<String> blocks(String language) throws IOException {
        return Manual.blocks("README.md", "Your own data", language);
    }
}
