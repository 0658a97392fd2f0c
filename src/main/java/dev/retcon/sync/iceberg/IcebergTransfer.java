package dev.retcon.sync.iceberg;

import dev.retcon.kafka.client.TopicTap;
import dev.retcon.kafka.client.TopicTap.Cursor;
import dev.retcon.sync.Bookmark;
import dev.retcon.sync.SyncMessages;
import dev.retcon.sync.SyncTable;
import dev.retcon.sync.Synced;
import dev.retcon.sync.Target;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.Table;

/** One round. Iceberg commits each table by itself, so all files are written before the first commit. */
final class IcebergTransfer implements Target.Transfer {
    private final List<KeptTable> tables;
    private final IcebergStore store;
    private final Consumer<String> notices;
    private final Map<SyncTable, Place> places = new HashMap<>();
    private final Optional<EraseWatch> watch;
    private final Map<SyncTable, IcebergStage> stages = new HashMap<>();
    private final Map<SyncTable, Exchange> exchanges = new HashMap<>();

    IcebergTransfer(List<KeptTable> tables, IcebergStore store, TopicTap tap, Consumer<String> notices) {
        this.tables = tables;
        this.store = store;
        this.notices = notices;
        List<Optional<Cursor>> watched = new ArrayList<>();
        for (KeptTable table : tables) {
            Optional<Place> place = store.placeOf(table);
            place.ifPresent(known -> places.put(table.wanted(), known));
            if (hasSnapshots(table)) {
                watched.add(place.map(Place::watched));
            }
        }
        watch = EraseWatch.search(tables.stream().map(KeptTable::wanted).toList(), watched, tap);
    }

    @Override
    public Optional<Bookmark> bookmark(SyncTable wanted) {
        return Optional.ofNullable(places.get(wanted))
                .filter(any -> kept(wanted).hasWantedColumns())
                .map(Place::bookmark);
    }

    @Override
    public Instant now() {
        return Instant.now();
    }

    @Override
    public IcebergStage stage(SyncTable wanted, boolean whole) {
        KeptTable table = kept(wanted);
        IcebergStage stage = new IcebergStage(
                layoutOf(table), whole, column -> notices.accept(SyncMessages.leftNull(table.toString(), column)));
        stages.put(wanted, stage);
        return stage;
    }

    @Override
    public List<Synced> commit(Map<SyncTable, Bookmark> bookmarks) {
        List<KeptTable> erased = mayHaveErased()
                ? tables.stream().filter(IcebergTransfer::hasSnapshots).toList()
                : List.of();
        List<Synced> results = new ArrayList<>();
        for (KeptTable table : tables) {
            results.add(write(table, erased.contains(table)));
        }
        // The first table commits last. Without a retract log, only its tombstones tell of an erase, so after a kill in
        // between, the next round must read them again.
        for (int i = tables.size() - 1; i >= 0; i--) {
            KeptTable table = tables.get(i);
            Place place = new Place(
                    Objects.requireNonNull(bookmarks.get(table.wanted())),
                    watch.map(EraseWatch::reached).orElse(null));
            Exchange exchange = exchanges.get(table.wanted());
            if (exchange != null) {
                exchange.commit(place, erased.contains(table));
            }
            store.reached(table, place);
        }
        tables.forEach(store::tidy);
        return results;
    }

    @Override
    public void close() {
        stages.values().forEach(stage -> stage.sorted().close());
        exchanges.values().forEach(Exchange::close);
    }

    /** Without a retract log, any tombstone may be that of an erase, and a full comparison may have missed one. */
    private boolean mayHaveErased() {
        IcebergStage first = stages.get(tables.get(0).wanted());
        return watch.map(EraseWatch::found).orElse(first != null && (first.removes() || first.isWhole()));
    }

    /** Prepares a commit, unless the table has no news. */
    private Synced write(KeptTable table, boolean erased) {
        SyncTable wanted = table.wanted();
        SyncTable fed = wanted.isDerived() ? tables.get(0).wanted() : wanted;
        IcebergStage stage = stages.get(fed);
        boolean hasNews = stage != null && (!stage.isEmpty() || stage.isWhole() || !places.containsKey(fed));
        Synced unchanged = new Synced(table.toString(), 0, 0);
        if (!hasNews && !erased) {
            return unchanged;
        }
        Exchange exchange = new Exchange(table, stage != null && stage.hasTooLarge(), notices);
        exchanges.put(wanted, exchange);
        store.claim(tables.get(0));
        if (stage == null || !hasNews) {
            return unchanged;
        }
        if (wanted.isDerived()) {
            stage = stage(wanted, true);
            Objects.requireNonNull(exchanges.get(fed)).pickCurrent(stage, layoutOf(table));
        }
        return exchange.write(stage);
    }

    private KeptTable kept(SyncTable wanted) {
        return tables.stream()
                .filter(table -> table.wanted().equals(wanted))
                .findFirst()
                .orElseThrow();
    }

    private static RowLayout layoutOf(KeptTable table) {
        return new RowLayout(table.wanted(), table.columns().fields());
    }

    private static boolean hasSnapshots(KeptTable table) {
        return table.table().map(Table::currentSnapshot).isPresent();
    }
}
