package dev.retcon.cli;

import dev.retcon.cli.console.Terminal;
import dev.retcon.cli.options.FromOption;
import dev.retcon.config.Job;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.local.Broker;
import dev.retcon.local.HeldState;
import dev.retcon.local.LocalFlink;
import dev.retcon.local.Outlook;
import dev.retcon.local.StateFolder;
import dev.retcon.mend.repair.Overlap;
import dev.retcon.mend.repair.Report;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.function.FailableFunction;

/**
 * What {@code repair} and {@code rebuild} work on to list. They take no lock for that, so the job may be running.
 *
 * @param job with a broker that can be reached
 * @param work a folder for working files
 */
record ObservedJob(Job job, LocalFlink flink, Overlap overlap, Path work, Report report) {
    /** Holds the state, the broker and a local Flink for as long as the listing takes, and returns its exit code. */
    static int open(
            Job written,
            FromOption from,
            Report.Format format,
            Terminal terminal,
            FailableFunction<ObservedJob, Integer, Exception> listing)
            throws Exception {
        Job admitted = HeldState.admitCandidate(written, terminal::message);
        String savepoint = from.savepoint() == null ? null : StateFolder.savepoint(from.savepoint());
        if (savepoint == null) {
            Broker.requireUsed(admitted);
        }
        try (HeldState held = HeldState.open(admitted, terminal::message);
                Broker broker = Broker.open(admitted, terminal::message);
                LocalFlink flink = LocalFlink.beside(broker.job(), held)) {
            Job job = broker.job();
            held.awaitFirstCheckpoint(terminal::message);
            BooleanSupplier isRunning = () -> Outlook.isRunning(job, Commits.readStable(job));
            Overlap overlap = savepoint == null
                    ? Overlap.withNewest(job, held::holdNewest, isRunning)
                    : Overlap.with(job, savepoint, isRunning);
            Report report = new Report(format, terminal::result, terminal::message);
            return listing.apply(new ObservedJob(job, flink, overlap, held.work(), report));
        }
    }
}
