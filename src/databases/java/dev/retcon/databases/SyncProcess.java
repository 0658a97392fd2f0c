package dev.retcon.databases;

import dev.retcon.cli.Main;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** {@code retcon sync} as a process of its own. Its home is the job file's folder, and it logs there. */
final class SyncProcess {
    static final String LOG = "sync.log";

    private SyncProcess() {}

    static JavaProcess start(TestJob job, String heap, Map<String, String> variables, String... arguments) {
        Path folder = job.file().getParent();
        List<String> line = Stream.concat(Stream.of("sync", job.file().toString()), Stream.of(arguments))
                .toList();
        return JavaProcess.of(Main.class.getName(), folder.resolve("sync-" + UUID.randomUUID() + ".out"))
                .options(
                        "-Xmx" + heap,
                        "-Dlog4j2.configurationFile=conf/log4j2.properties",
                        "-Dretcon.log=" + folder.resolve(LOG))
                .environment(Map.of("HOME", folder.toString()))
                .environment(variables)
                .start(line);
    }
}
