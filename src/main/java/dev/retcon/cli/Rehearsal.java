package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.cli.console.ExitCode;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Runs the everyday commands on a tiny job in the working directory, so that Java can archive the classes that they load.
 * {@code bin/lib/archive.bash} starts it.
 */
public final class Rehearsal {
    private static final int MINUTES_ALLOWED = 5;

    private static final List<String> CALLS = List.of(
            "preview job.yaml customer.csv",
            "load job.yaml customer.csv",
            "run job.yaml --once",
            "load job.yaml customer.jsonl",
            "run job.yaml --once",
            "show job.yaml --key c1",
            "status job.yaml",
            "check job.yaml",
            "explain job.yaml --key c1",
            "undo job.yaml --file customer.csv",
            "erase job.yaml --key c1");

    private Rehearsal() {}

    public static void main(String[] args) throws IOException {
        // Nobody watches this process, so it must end by itself whatever happens.
        CompletableFuture.delayedExecutor(MINUTES_ALLOWED, TimeUnit.MINUTES)
                .execute(() -> Runtime.getRuntime().halt(ExitCode.FAILED));
        Files.writeString(Path.of("customer.csv"), """
                id,ts,email,score
                c1,2025-05-19T10:00:00Z,,2
                c1,2025-01-06T10:00:00Z,ana@example.com,1
                c2,2025-02-03T10:00:00Z,bo@example.com,1
                """);
        Files.writeString(
                Path.of("customer.jsonl"), "{\"id\": \"c1\", \"ts\": \"2025-03-01T10:00:00Z\", \"score\": 3}");
        try (PrintStream jobFile = new PrintStream("job.yaml", UTF_8)) {
            call("init customer.csv", jobFile);
        }
        CALLS.forEach(call -> call(call, System.out));
        System.exit(ExitCode.DONE);
    }

    private static void call(String call, PrintStream out) {
        int exitCode = Main.run(call.split(" "), InputStream.nullInputStream(), out, System.err);
        if (exitCode != ExitCode.DONE) {
            Runtime.getRuntime().halt(exitCode);
        }
    }
}
