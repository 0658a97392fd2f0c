package dev.retcon.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.cli.Main;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.config.Job;
import dev.retcon.config.file.JobFile;
import dev.retcon.local.LocalPurge;
import dev.retcon.mend.purge.PurgeLedger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;

/** {@code retcon run}, which finds its own state, and hosts the embedded broker if the job file names no other. */
final class LocalRun implements Deployment {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final Path jobFile;
    private final Random random;
    private JavaProcess process;
    private int starts;

    LocalRun(Path jobFile, Random random) {
        this.random = random;
        this.jobFile = jobFile;
        run();
    }

    static JavaProcess retcon(Path output, List<String> arguments) {
        return JavaProcess.of(Main.class.getName(), output)
                .options("-Xmx1g", "-XX:MetaspaceSize=256m", "-Dlog4j2.configurationFile=conf/log4j2.properties")
                .start(arguments);
    }

    /** Kills a rebuild once it has printed this, unless it has ended well by then. */
    static void killAt(String cue, JavaProcess rebuild) {
        Pattern pattern = Pattern.compile(cue, Pattern.MULTILINE);
        await(cue)
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(() ->
                        !rebuild.isAlive() || pattern.matcher(rebuild.output()).find());
        if (!rebuild.isAlive()) {
            rebuild.awaitSuccess(PATIENCE);
        }
        rebuild.close();
    }

    @Override
    public long suffer(Fault fault) {
        checkAlive();
        switch (fault) {
            case KILL_LOCAL_RUN, KILL_EMBEDDED -> process.close();
            case REBUILD, KILL_PURGE -> stop();
            default -> throw new IllegalArgumentException("Not a fault of a local run: " + fault);
        }
        long hit = System.currentTimeMillis();
        if (fault == Fault.REBUILD) {
            killRebuild();
        } else if (fault == Fault.KILL_PURGE) {
            killPurge();
        }
        run();
        return hit;
    }

    @Override
    public void checkAlive() {
        if (!process.isAlive()) {
            throw new AssertionError("retcon run has ended:\n" + process.output());
        }
    }

    @Override
    public String stopAndRepair() {
        stop();
        process = start("repair");
        return process.awaitSuccess(PATIENCE);
    }

    @Override
    public void close() {
        process.close();
    }

    /** Waits until the job is submitted, though not until it has its state. Before that, a broker's fault ends the command. */
    private void run() {
        process = start("run");
        await("retcon run").atMost(PATIENCE).failFast(this::checkAlive).until(() -> process.output()
                .contains("web UI"));
    }

    /** The load goes on meanwhile, so each attempt has differences to write. */
    private void killRebuild() {
        killAt(random.nextBoolean() ? "^(missing|stale|extra) " : "All are corrected", start("rebuild", "--write"));
        process = start("rebuild", "--write");
        process.awaitSuccess(PATIENCE);
    }

    /** The next run must finish the purge, and the inputs that it leaves must still give the same tables. */
    private void killPurge() {
        Job job = JobFile.read(jobFile);
        PurgeLedger before = LocalPurge.ledger(job);
        Path draft = Path.of(job.stateDir(), "broker", "purge-draft");
        process = start("run", "--once");
        await("a purge")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(1))
                .failFast(this::checkAlive)
                .until(() -> Files.exists(draft));
        LockSupport.parkNanos(Duration.ofMillis(random.nextInt(100)).toNanos());
        process.close();
        assertThat(LocalPurge.ledger(job)).as("the purge was cut short").isEqualTo(before);

        start("run", "--once").awaitSuccess(PATIENCE);
        assertThat(LocalPurge.ledger(job).purges()).hasSize(before.purges().size() + 1);
        assertThat(start("rebuild").awaitSuccess(PATIENCE)).contains("The outputs hold the rows that the state gives.");
    }

    private void stop() {
        process.signal("TERM");
        process.awaitSuccess(PATIENCE);
    }

    private JavaProcess start(String command, String... options) {
        List<String> arguments = new ArrayList<>(List.of(command, jobFile.toString()));
        arguments.addAll(List.of(options));
        return retcon(jobFile.resolveSibling(command + "-" + ++starts + ".out"), arguments);
    }
}
