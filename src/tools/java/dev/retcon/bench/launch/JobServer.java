package dev.retcon.bench.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.bench.report.Run;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The far end of a {@link JobProcess}. It answers each line of its input with one line, and ends with that input. */
public final class JobServer {
    /** Tells an answer from whatever else the JVM prints. */
    static final String ANSWER = "answer\t";

    private final Starter starter;
    private @Nullable RunningJob job;

    /** Starts the job that a file describes. */
    public interface Starter {
        RunningJob start(Path file, @Nullable String checkpoint) throws Exception;
    }

    private JobServer(Starter starter) {
        this.starter = starter;
    }

    public static void serve(Starter starter) {
        JobServer server = new JobServer(starter);
        try (BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                System.out.println(ANSWER + server.answer(line.split("\t")));
            }
        } catch (Exception | LinkageError e) {
            e.printStackTrace();
        } finally {
            // The job's threads would keep the process alive, and the benchmark waiting.
            Runtime.getRuntime().halt(1);
        }
    }

    private String answer(String[] request) throws Exception {
        switch (request[0]) {
            case "start" -> job = starter.start(Path.of(request[1]), request.length > 2 ? request[2] : null);
            case "open" -> job.open();
            case "first" -> job.awaitFirstRecord();
            case "close" -> job.close();
            case "read" -> {
                return String.valueOf(job.read());
            }
            case "commit" -> {
                return String.valueOf(job.commitWithin(Duration.parse(request[1])));
            }
            case "stop" -> {
                Run.State state = job.stop();
                return state.checkpoint() + "\t" + state.bytes() + "\t" + state.memoryBytes() + "\t"
                        + state.slowestSeconds();
            }
            default -> throw new IllegalArgumentException("Unknown request " + request[0]);
        }
        return "";
    }
}
