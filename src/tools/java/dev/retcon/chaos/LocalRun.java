package dev.retcon.chaos;

import dev.retcon.cli.Main;
import dev.retcon.cluster.JavaProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** {@code retcon run}, which finds its own state. */
final class LocalRun implements Deployment {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path jobFile;
    private JavaProcess process;
    private int starts;

    LocalRun(Path jobFile) {
        this.jobFile = jobFile;
        process = start("run");
    }

    @Override
    public void suffer(Fault fault) {
        if (fault != Fault.KILL_LOCAL_RUN) {
            throw new IllegalArgumentException("Not a fault of a local run: " + fault);
        }
        checkAlive();
        process.close();
        process = start("run");
    }

    @Override
    public void checkAlive() {
        if (!process.isAlive()) {
            throw new AssertionError("retcon run has ended:\n" + process.output());
        }
    }

    @Override
    public String stopAndRepair() {
        process.signal("TERM");
        process.awaitSuccess(PATIENCE);
        process = start("repair");
        return process.awaitSuccess(PATIENCE);
    }

    @Override
    public void close() {
        process.close();
    }

    private JavaProcess start(String command) {
        return JavaProcess.of(Main.class.getName(), jobFile.resolveSibling(command + "-" + ++starts + ".out"))
                .options("-Xmx1g", "-XX:MetaspaceSize=256m", "-Dlog4j2.configurationFile=conf/log4j2.properties")
                .start(List.of(command, jobFile.toString()));
    }
}
