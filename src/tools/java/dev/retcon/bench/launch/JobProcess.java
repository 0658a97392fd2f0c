package dev.retcon.bench.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.report.Run;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A JVM with this one's options, which runs one job after another and so stays warm. It serves contenders whose
 * libraries cannot share a class path with ours. The clock stays in the benchmark's process.
 */
public final class JobProcess implements AutoCloseable {
    private final Process process;

    /** @param main calls {@link JobServer#serve} */
    public JobProcess(Class<?> main, String classPath) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", classPath, main.getName()));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    RunningJob start(Path file, @Nullable String checkpoint) throws IOException {
        ask("start", file.toString(), Objects.requireNonNullElse(checkpoint, ""));
        return new RemoteJob();
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }

    private String ask(String... request) throws IOException {
        process.outputWriter(UTF_8)
                .append(String.join("\t", request))
                .append('\n')
                .flush();
        return process.inputReader(UTF_8)
                .lines()
                .filter(line -> line.startsWith(JobServer.ANSWER))
                .findFirst()
                .orElseThrow(() -> new IOException("A contender's process has ended. Its error is above."))
                .substring(JobServer.ANSWER.length());
    }

    private final class RemoteJob implements RunningJob {
        @Override
        public void open() throws IOException {
            ask("open");
        }

        @Override
        public void awaitFirstRecord() throws IOException {
            ask("first");
        }

        @Override
        public long read() throws IOException {
            return Long.parseLong(ask("read"));
        }

        @Override
        public boolean commitWithin(Duration limit) throws IOException {
            return Boolean.parseBoolean(ask("commit", limit.toString()));
        }

        @Override
        public Run.State stop() throws IOException {
            String[] state = ask("stop").split("\t");
            return new Run.State(
                    state[0], Long.parseLong(state[1]), Long.parseLong(state[2]), Double.parseDouble(state[3]));
        }

        @Override
        public void close() throws IOException {
            ask("close");
        }
    }
}
