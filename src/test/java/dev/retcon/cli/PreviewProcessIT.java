package dev.retcon.cli;

import static dev.retcon.cli.PreviewFolder.BRIEF;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a process of its own shows. */
@Timeout(60)
class PreviewProcessIT {
    @TempDir
    Path folder;

    @Test
    void readsStandardInputWritesUtf8AndLoadsNothingHeavy() throws Exception {
        Process process = start(preview());

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEqualTo("{\"id\":\"é\"}\n");
        assertThat(process.waitFor()).isZero();
        assertThat(Files.readAllLines(folder.resolve("classes")))
                .anyMatch(line -> line.contains("dev.retcon.engine.timeline.Timeline"))
                .filteredOn(line -> line.matches(".*] (org\\.(apache\\.(?!commons)\\w+|slf4j)|kafka)\\..*"))
                .isEmpty();
    }

    @Test
    void aClosedPipeEndsQuietly() throws Exception {
        Process process = preview().start();
        process.getInputStream().close();
        feed(process);

        assertThat(process.getErrorStream()).isEmpty();
        assertThat(process.waitFor()).isZero();
    }

    @Test
    void aFullDiskIsAFailure() throws Exception {
        File full = new File("/dev/full");
        assumeTrue(full.exists());
        Process process = start(preview().redirectOutput(full));

        assertThat(process.getErrorStream()).asString(UTF_8).startsWith("Cannot write the results");
        assertThat(process.waitFor()).isOne();
    }

    private ProcessBuilder preview() {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load:file=classes",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(new PreviewFolder(folder, BRIEF).arguments("-", "--current", "--format", "jsonl"));
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        builder.environment().put("LC_ALL", "C");
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        return builder;
    }

    private static Process start(ProcessBuilder builder) throws IOException {
        Process process = builder.start();
        feed(process);
        return process;
    }

    private static void feed(Process process) throws IOException {
        try (OutputStream in = process.getOutputStream()) {
            in.write("{\"id\":\"é\",\"ts\":1,\"op\":\"insert\"}".getBytes(UTF_8));
        }
    }
}
