package dev.retcon.cli.status;

import dev.retcon.cli.print.Words;
import dev.retcon.cli.status.StatusSection.Entry;
import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.orders.OrderHistory;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.local.LocalPurge;
import dev.retcon.mend.purge.PurgeLedger;
import dev.retcon.output.TimeText;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Each table's horizon, and on the embedded broker what is left from before it. */
final class HorizonSection {
    private HorizonSection() {}

    static StatusSection of(Job job, boolean embedded, OrderHistory orders, Commits commits) {
        Map<String, OrderHistory.Entry> lastPrunes = new HashMap<>();
        for (OrderHistory.Entry entry : orders.entries()) {
            if (entry.order() instanceof Prune prune) {
                lastPrunes.put(prune.table(), entry);
            }
        }
        PurgeLedger ledger = embedded ? LocalPurge.ledger(job) : PurgeLedger.EMPTY;
        Optional<OrderProgress> progress = new JobProgress(commits).orderProgress();
        List<Table> pruned = job.tables().stream()
                .filter(table -> lastPrunes.containsKey(table.name()))
                .toList();
        return StatusSection.of("horizons", "Horizons", pruned, table -> {
                    OrderHistory.Entry last = Objects.requireNonNull(lastPrunes.get(table.name()));
                    return entry(
                            table,
                            Objects.requireNonNull(orders.horizons().get(table.name())),
                            progress.filter(sofar -> sofar.hasDone(last.order(), last.offset()))
                                    .isPresent(),
                            ledger.purged(last.order(), last.offset()),
                            ledger);
                })
                .unlessEmpty();
    }

    private static Entry entry(Table table, Horizon horizon, boolean done, OptionalLong purged, PurgeLedger ledger) {
        String time = TimeText.of(table.timeType(), horizon.time()).text();
        Instant purgedAt = purged.isPresent() ? Status.second(purged.getAsLong()) : null;
        long staying = table.inputs().stream()
                .map(Input::topic)
                .distinct()
                .mapToLong(topic -> ledger.olderRecords().getOrDefault(topic, 0L))
                .sum();
        Map<String, @Nullable Object> facts =
                new HashMap<>(Map.of("table", table.name(), "horizon", time, "done", done));
        facts.put("purged_at", purgedAt);
        facts.put("older_records", purgedAt == null ? null : staying);
        String purge = purgedAt == null
                ? ""
                : "; topics purged at " + purgedAt + ", but for " + Words.count(staying, "older record")
                        + " that a table still needs";
        return new Entry(table.name() + ": " + time + (done ? ", pruned" : ", pending") + purge, facts);
    }
}
