package dev.retcon.cli.status;

import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.kafka.client.Syncs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** How far each {@code sync} is behind the outputs. */
public final class SyncSection {
    private SyncSection() {}

    static StatusSection of(List<Syncs.Lag> syncs) {
        return StatusSection.of("syncs", "Syncs", syncs, SyncSection::entry).unlessEmpty();
    }

    /** How long the oldest row that a sync has not copied has waited. */
    public static Duration waited(Syncs.Lag sync) {
        return sync.since().isPresent()
                ? Status.since(Instant.ofEpochMilli(sync.since().getAsLong()))
                : Duration.ZERO;
    }

    private static Entry entry(Syncs.Lag sync) {
        return new Entry(
                sync.target() + ": "
                        + (sync.since().isPresent() ? Words.duration(waited(sync)) + " behind" : "caught up"),
                Map.of(
                        "target",
                        sync.target(),
                        "topics",
                        sync.topics(),
                        "caught_up",
                        sync.since().isEmpty(),
                        "lag_seconds",
                        waited(sync).toSeconds()));
    }
}
