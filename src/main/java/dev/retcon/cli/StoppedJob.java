package dev.retcon.cli;

import dev.retcon.cli.console.LastWords;
import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.cli.print.Words;
import dev.retcon.config.Job;
import dev.retcon.local.Broker;
import dev.retcon.local.LocalFlink;
import dev.retcon.local.StateFolder;
import dev.retcon.mend.repair.Report;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jspecify.annotations.Nullable;

/**
 * What {@code repair} and {@code rebuild} work on to write.
 *
 * @param job with a broker that can be reached
 * @param state the savepoint that the user named, or else the folder's resume point; null if there is neither
 * @param mayBeRunning whether the job could be running elsewhere, of which the folder's lock says nothing
 */
record StoppedJob(
        Job job,
        StateFolder folder,
        LocalFlink flink,
        @Nullable String state,
        boolean mayBeRunning,
        Report report,
        Terminal terminal) {

    /** Holds the state folder, the broker and a local Flink for as long as the work takes, and returns its exit code. */
    static int open(
            Job written, FromOption from, Terminal terminal, FailableFunction<StoppedJob, Integer, Exception> work)
            throws Exception {
        String savepoint = from.savepoint();
        try (StateFolder folder = StateFolder.lock(written, terminal::message)) {
            String state = savepoint == null ? folder.resumePoint().orElse(null) : StateFolder.savepoint(savepoint);
            if (state == null) {
                Broker.requireUsed(written);
            }
            boolean mayBeRunning = !Broker.isEmbedded(written) && (savepoint != null || state == null);
            Report report = new Report(Report.Format.TEXT, terminal::result, terminal::message);
            try (Broker broker = Broker.open(written, terminal::message);
                    LocalFlink flink = LocalFlink.start(broker.job(), folder)) {
                return work.apply(new StoppedJob(broker.job(), folder, flink, state, mayBeRunning, report, terminal));
            }
        }
    }

    /** Changes the outputs. Should a signal end that, it says how far the command had come. */
    void write(String command, FailableRunnable<Exception> work) throws Exception {
        LastWords lastWords = new LastWords(
                terminal,
                () -> "The " + command + " stopped after " + Words.count(report.differences(), "difference")
                        + ", which may not all be written. Run the same command again.");
        try (lastWords) {
            folder.forgetLastRun();
            work.run();
        }
    }
}
