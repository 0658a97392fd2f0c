package dev.retcon.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.cli.Rehearsal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Nobody sees a rehearsal fail, and every command would then start without an archive. */
class RehearsalIT {
    @Test
    void everyCallOfTheRehearsalSucceeds(@TempDir Path folder) throws Exception {
        Path printed = folder.resolve("printed");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "@" + Path.of("conf/jvm/run.options").toAbsolutePath(),
                        "-Dretcon.log=retcon.log",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Rehearsal.class.getName())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile())
                .start();
        int exitCode = process.waitFor();

        assertThat(exitCode).as(Files.readString(printed)).isZero();
        assertThat(printed).content().contains("ana@example.com", "Add --write to erase");
    }
}
