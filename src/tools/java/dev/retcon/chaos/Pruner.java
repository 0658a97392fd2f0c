package dev.retcon.chaos;

import dev.retcon.config.file.JobFile;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.reference.Feed;
import dev.retcon.testkit.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** Moves the horizon, and tells the model. */
final class Pruner {
    /** Each prune takes this part of the times that are left. */
    private static final int PARTS = 6;

    private final Path jobFile;
    private final Feed feed;
    private Instant horizon = Orders.START;

    Pruner(Path jobFile, Feed feed) {
        this.jobFile = jobFile;
        this.feed = feed;
    }

    void give() {
        horizon = horizon.plusSeconds(Math.max(
                1, (Load.TIMES - Duration.between(Orders.START, horizon).toSeconds()) / PARTS));
        Outcome.of("prune", jobFile.toString(), "--before=" + horizon, "--write")
                .succeeded();
        OrderHistory.Entry given = OrderLog.read(JobFile.read(jobFile)).entries().stream()
                .filter(entry -> entry.order() instanceof Prune)
                .reduce((earlier, later) -> later)
                .orElseThrow();
        feed.model().prune(String.valueOf(horizon.toEpochMilli()), given.order().at());
    }
}
