package dev.retcon.bench.commands;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * One {@code bin/retcon}, started under GNU time.
 *
 * @param cache takes the place of the user's, so that no other build's class data archive is made or dropped meanwhile
 */
record Launcher(Path home, Path cache) {
    private static final String TIME = "/usr/bin/time";
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** @param printed has the results and the messages */
    record Ending(int exitCode, Path printed, Cost cost) {}

    Ending call(Path folder, String arguments) throws IOException, InterruptedException {
        if (!Files.isExecutable(Path.of(TIME))) {
            throw new IllegalStateException("The commands are timed with GNU time. Install it as " + TIME + ".");
        }
        Path printed = folder.resolve("printed");
        Path usage = folder.resolve("usage");
        List<String> command = new ArrayList<>(List.of(TIME, "--quiet", "--format=%e %U %S %M", "--output=" + usage));
        command.add(home.toAbsolutePath().resolve("bin/retcon").toString());
        command.addAll(List.of(arguments.split(" ")));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile());
        builder.environment().put("XDG_CACHE_HOME", cache.toString());
        Process process = builder.start();
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            throw new IllegalStateException("`retcon " + arguments + "` did not end.");
        }
        double[] figures = Arrays.stream(Files.readString(usage).strip().split(" "))
                .mapToDouble(Double::parseDouble)
                .toArray();
        return new Ending(
                process.exitValue(), printed, new Cost(figures[0], figures[1] + figures[2], figures[3] * 1024 / 1e6));
    }

    /** Waits for the archive that the first command leaves to be made. */
    void awaitArchive() throws InterruptedException {
        Path folder = cache.resolve("retcon/classes");
        long deadline = System.nanoTime() + Duration.ofMinutes(2).toNanos();
        while (Stream.ofNullable(folder.toFile().list()).flatMap(Stream::of).noneMatch(name -> name.endsWith(".jsa"))) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("No class data archive was made in " + folder + ".");
            }
            Thread.sleep(200);
        }
    }
}
