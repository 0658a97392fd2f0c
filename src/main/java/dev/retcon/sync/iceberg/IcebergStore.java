package dev.retcon.sync.iceberg;

import dev.retcon.kafka.client.TopicTap;
import dev.retcon.sync.SyncPlan;
import dev.retcon.sync.SyncTable;
import dev.retcon.sync.Target;
import dev.retcon.sync.iceberg.storage.Leases;
import dev.retcon.sync.iceberg.storage.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.TableOperations;

/** The tables of a sync in one warehouse, and what the sync remembers of them between rounds. */
final class IcebergStore implements Target.Store {
    /** Snapshots expire also while no round runs. */
    private static final Duration TIDY = Duration.ofMinutes(10);

    private final Warehouse warehouse;
    private final String namespace;
    private final SyncPlan plan;
    private final Leases leases;
    private final Housekeeping housekeeping;
    private final Consumer<String> notices;
    private final Map<String, Progress> progress = new HashMap<>();
    private final Map<String, Tidied> tidied = new HashMap<>();
    private boolean hasClaimed;

    /**
     * A round without news commits nothing, yet it proves that no tombstone was missed until then.
     *
     * @param stored the place in the table
     * @param reached the place of the last round, which counts for as long as the table still has the other
     */
    private record Progress(Place stored, Place reached) {}

    private record Tidied(SyncTable table, Instant at) {}

    IcebergStore(
            Warehouse warehouse,
            String namespace,
            SyncPlan plan,
            Leases leases,
            Duration keepSnapshots,
            Consumer<String> notices) {
        this.warehouse = warehouse;
        this.namespace = namespace;
        this.plan = plan;
        this.leases = leases;
        this.notices = notices;
        housekeeping = new Housekeeping(keepSnapshots, notices);
    }

    @Override
    public void upkeep() {
        if (!hasClaimed) {
            plan.tables().forEach(tables -> claim(load(tables.get(0))));
            hasClaimed = true;
        }
        for (Tidied last : List.copyOf(tidied.values())) {
            if (Instant.now().isAfter(last.at().plus(TIDY))) {
                tidy(load(last.table()));
            }
        }
    }

    @Override
    public boolean keeps(SyncTable table) {
        return warehouse
                .load(table.name())
                .map(TableOperations::current)
                .filter(Warehouse::isMadeBySync)
                .isPresent();
    }

    @Override
    public Target.Transfer begin(List<SyncTable> wanted, TopicTap tap) {
        List<KeptTable> tables = wanted.stream().map(this::load).toList();
        claim(tables.get(0));
        if (tables.get(0).table().isEmpty()) {
            tellOfDecimals(wanted.get(0));
        }
        return new IcebergTransfer(tables, this, tap, notices);
    }

    @Override
    public void close() {
        try (warehouse) {
            leases.close();
        }
    }

    /** The lease of the first table stands for all copies of one table of the job. */
    void claim(KeptTable first) {
        first.table().ifPresent(leases::hold);
    }

    Optional<Place> placeOf(KeptTable table) {
        Progress known = progress.get(table.toString());
        return table.place().map(stored -> known != null && known.stored().equals(stored) ? known.reached() : stored);
    }

    /** Notes how far a round has come, whether or not it has committed. */
    void reached(KeptTable table, Place place) {
        table.place().ifPresent(stored -> progress.put(table.toString(), new Progress(stored, place)));
    }

    /** Files are left over only by a failure, after which there is a new store. So its first visit looks for them. */
    void tidy(KeptTable table) {
        boolean isFirst = tidied.put(table.toString(), new Tidied(table.wanted(), Instant.now())) == null;
        table.place().ifPresent(place -> housekeeping.run(table.table().orElseThrow(), place, isFirst));
    }

    private KeptTable load(SyncTable wanted) {
        return new KeptTable(warehouse, namespace, plan.job().name(), wanted);
    }

    private void tellOfDecimals(SyncTable wanted) {
        wanted.columns().forEach((name, type) -> {
            if (IcebergColumns.isDecimalAsText(type)) {
                notices.accept(
                        "The column " + name + " is text in Iceberg, so that no value is rounded. To get a number,"
                                + " declare it with at most 38 digits, as in decimal(18,2).");
            }
        });
    }
}
