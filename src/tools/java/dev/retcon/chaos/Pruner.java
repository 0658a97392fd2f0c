package dev.retcon.chaos;

import static org.awaitility.Awaitility.await;

import dev.retcon.config.file.JobFile;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.reference.Feed;
import dev.retcon.testkit.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Moves the horizon and tells the model. It then kills the job while a committed checkpoint shows the prune in mid-sweep. */
final class Pruner {
    private static final int MOST_TRIES = 5;

    private final Path jobFile;
    private final Feed feed;
    private Instant horizon = Orders.START;

    Pruner(Path jobFile, Feed feed) {
        this.jobFile = jobFile;
        this.feed = feed;
    }

    /** A sweep may end between two checkpoints, or just before the kill. It then tries again with the next prune. */
    void strike(Deployment deployment) {
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            // A job that has just started is slow enough to be caught.
            deployment.suffer(Fault.KILL_LOCAL_RUN);
            OrderHistory.Entry prune = give();
            await("the sweep of a prune")
                    .atMost(Duration.ofMinutes(3))
                    .pollInterval(Duration.ofMillis(20))
                    .failFast(deployment::checkAlive)
                    .until(() -> progress()
                            .filter(sofar -> isInMidSweep(prune, sofar) || sofar.hasDone(prune.order(), prune.offset()))
                            .isPresent());
            deployment.suffer(Fault.KILL_LOCAL_RUN);
            if (progress().filter(last -> isInMidSweep(prune, last)).isPresent()) {
                return;
            }
        }
        throw new AssertionError("No kill has hit a prune in mid-sweep");
    }

    private OrderHistory.Entry give() {
        horizon = horizon.plusSeconds(Math.max(
                1, (Load.TIMES - Duration.between(Orders.START, horizon).toSeconds()) / 3));
        Outcome.of("prune", jobFile.toString(), "--before=" + horizon, "--write")
                .succeeded();
        OrderHistory.Entry given = OrderLog.read(JobFile.read(jobFile)).entries().stream()
                .filter(entry -> entry.order() instanceof Prune)
                .reduce((earlier, later) -> later)
                .orElseThrow();
        feed.model().prune(String.valueOf(horizon.toEpochMilli()), given.order().at());
        return given;
    }

    private static boolean isInMidSweep(OrderHistory.Entry prune, OrderProgress progress) {
        return progress.unfinished().contains(prune.order().id()) && progress.sweeping() && progress.swept() > 0;
    }

    private Optional<OrderProgress> progress() {
        return new JobProgress(Commits.readStable(JobFile.read(jobFile))).orderProgress();
    }
}
