package dev.retcon.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A child JVM whose output goes to a file. It is killed on {@link #close}, or at the latest when this JVM ends. */
public final class JavaProcess implements AutoCloseable {
    /** These processes are short-lived and share few cores, so they start quickly rather than run fast. */
    private static final List<String> OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Djava.net.preferIPv4Stack=true",
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED");

    private static final Set<JavaProcess> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(JavaProcess::close)));
    }

    private final Process process;
    private final Path output;

    private JavaProcess(Process process, Path output) {
        this.process = process;
        this.output = output;
    }

    /** With this JVM's class path, unless it is given another. */
    public static Launcher of(String mainClass, Path output) {
        return new Launcher(mainClass, output);
    }

    static List<String> ownClassPath() {
        return List.of(System.getProperty("java.class.path").split(File.pathSeparator));
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Standard output and standard error so far. */
    public String output() {
        try {
            return new String(Files.readAllBytes(output), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int awaitExit(Duration limit) {
        Process ended = process.onExit()
                .completeOnTimeout(null, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (ended == null) {
            throw new AssertionError("Still running after " + limit.toSeconds() + " s: " + output + "\n" + output());
        }
        return ended.exitValue();
    }

    /** Returns the output. */
    public String awaitSuccess(Duration limit) {
        int exitCode = awaitExit(limit);
        if (exitCode != 0) {
            throw new AssertionError("Exit code " + exitCode + ": " + output + "\n" + output());
        }
        return output();
    }

    /** Sends a signal by its name, such as {@code STOP}. */
    public void signal(String name) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("Cannot send " + name + " to the process behind " + output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@code kill -9}, and waits until the process is gone. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        RUNNING.remove(this);
    }

    /** What a process is started with. */
    public static final class Launcher {
        private final String mainClass;
        private final Path output;
        private final List<String> options = new ArrayList<>(OPTIONS);
        private final Map<String, String> environment = new HashMap<>();
        private List<String> classPath = ownClassPath();

        private Launcher(String mainClass, Path output) {
            this.mainClass = mainClass;
            this.output = output;
        }

        public Launcher options(String... more) {
            options.addAll(List.of(more));
            return this;
        }

        public Launcher environment(Map<String, String> variables) {
            environment.putAll(variables);
            return this;
        }

        public Launcher classPath(List<String> entries) {
            classPath = entries;
            return this;
        }

        public JavaProcess start(List<String> arguments) {
            List<String> command = new ArrayList<>();
            command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
            // A killed process leaves its native libraries behind, so they go where the test cleans up.
            command.add("-Djava.io.tmpdir=" + output.toAbsolutePath().getParent());
            command.addAll(options);
            command.addAll(List.of("-cp", String.join(File.pathSeparator, classPath), mainClass));
            command.addAll(arguments);
            ProcessBuilder builder =
                    new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
            builder.environment().putAll(environment);
            try {
                JavaProcess started = new JavaProcess(builder.start(), output);
                RUNNING.add(started);
                return started;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
