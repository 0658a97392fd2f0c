package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A reader's terminal: a folder with {@code bin/retcon} in it, and {@code DATABASE_URL} set. */
final class Shell {
    private final Path folder;
    private final PostgresServer database;
    private final Map<String, String> variables = new HashMap<>();

    Shell(Path folder, PostgresServer database) throws IOException {
        this.folder = folder;
        this.database = database;
        Files.createSymbolicLink(folder.resolve("bin"), Path.of("bin").toAbsolutePath());
    }

    void export(String name, String value) {
        variables.put(name, value);
    }

    /** Runs the commands up to the first that fails, and returns all that they printed. */
    String run(String commands, int expectedExitCode) throws IOException {
        Path output = folder.resolve("output");
        ProcessBuilder shell = new ProcessBuilder("bash", "-euc", commands)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        shell.environment().put("DATABASE_URL", database.url());
        shell.environment().putAll(variables);
        shell.environment().put("PSQLRC", "/dev/null");
        shell.environment()
                .merge("PATH", PyIceberg.PROGRAMS.toAbsolutePath().toString(), (path, python) -> python + ":" + path);
        int exitCode =
                shell.start().onExit().orTimeout(5, TimeUnit.MINUTES).join().exitValue();

        String printed = Files.readString(output).replaceAll(" +\n", "\n");
        assertThat(exitCode).as("%s%n%s", commands, printed).isEqualTo(expectedExitCode);
        return printed;
    }
}
