package dev.retcon.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Job;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.job.settings.JobDigest;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.mend.purge.Purge;
import dev.retcon.mend.purge.PurgeLedger;
import dev.retcon.mend.purge.PurgeProgress;
import dev.retcon.state.Documents;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** Purges the embedded broker for a {@code run}, which hosts it. Retcon alters no topic of a user's own broker. */
public final class LocalPurge {
    private static final String LEDGER = "purge.json";

    private final Broker broker;
    private final Purge purge;
    private final PurgeProgress progress;
    private final Consumer<String> notices;
    private long records;

    private LocalPurge(Broker broker, Purge purge, StopSignal stop, Consumer<String> notices) {
        this.broker = broker;
        this.purge = purge;
        this.notices = notices;
        progress = new PurgeProgress(notices, stop::isRequested);
    }

    /**
     * Searches the topics, unless nothing is erased or pruned, or the last purge is more recent than the pause.
     *
     * @throws CancellationException if a signal has stopped it
     */
    public static Optional<LocalPurge> search(
            Broker broker, JobDigest digest, Duration pause, StopSignal stop, Consumer<String> notices) {
        Job job = broker.job();
        if (!broker.isHosted()) {
            return Optional.empty();
        }
        OrderHistory orders = OrderLog.read(job);
        if (orders.all(Order.class).stream().noneMatch(Purge::isReason)) {
            return Optional.empty();
        }
        Purge purge = new Purge(job, digest, ledger(job), Commits.readStable(job), orders);
        if (!purge.isDueAfter(pause)) {
            return Optional.empty();
        }
        LocalPurge found = new LocalPurge(broker, purge, stop, notices);
        found.records = purge.search(Broker.data(job), found.progress);
        return Optional.of(found);
    }

    /** Is empty if the job has never had an embedded broker, or has never purged it. */
    public static PurgeLedger ledger(Job job) {
        return StateFiles.read(ledgerFile(job))
                .map(json -> Documents.read(json.getBytes(UTF_8), PurgeLedger.class))
                .orElse(PurgeLedger.EMPTY);
    }

    /** Whether {@link #finish} takes the broker down, for which the job must be stopped. */
    public boolean needsPause() {
        return records > 0;
    }

    /** @throws CancellationException if a signal has stopped it */
    public void finish() {
        Job job = broker.job();
        if (needsPause()) {
            notices.accept(
                    String.format(Locale.ROOT, "Purging the embedded broker. Records to rewrite: %,d.", records));
            broker.whileDown(() -> purge.rewrite(Broker.data(job), progress));
        }
        StateFiles.write(ledgerFile(job), new String(Documents.write(purge.ledger()), UTF_8));
    }

    private static Path ledgerFile(Job job) {
        return Path.of(job.stateDir(), StateFolder.BROKER, LEDGER);
    }
}
