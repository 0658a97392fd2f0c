package dev.retcon.sync.iceberg;

import dev.retcon.output.audit.Forgetting;
import dev.retcon.read.sort.RankSorter;
import dev.retcon.read.sort.RankSorter.Entry;
import dev.retcon.sync.NotReady;
import dev.retcon.sync.SyncTable;
import dev.retcon.sync.Synced;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Merges stored rows with the news of a stage, in one pass in the order of their ranks. */
final class RowMerge {
    private static final int MOST_NAMED_COLUMNS = 10;

    private final RowLayout layout;

    private final IcebergStage stage;
    private final String label;
    private final BiConsumer<byte[], PackedRow> out;
    private final Set<String> undeclared = new TreeSet<>();
    private long written;
    private long deleted;

    // The marks of an audit, which sort ahead of the rows that they concern.
    private final List<Forgetting> forgettings = new ArrayList<>();
    private byte[] forgottenKey = {};
    private byte[] endedVersion = {};
    private @Nullable Long endedAt;

    // The version before, for the test of overlaps.
    private byte[] lastRank = {};
    private long lastEnd;

    /** @param out takes each row that the new files are to hold, with its rank */
    RowMerge(RowLayout layout, IcebergStage stage, String label, BiConsumer<byte[], PackedRow> out) {
        this.layout = layout;
        this.stage = stage;
        this.label = label;
        this.out = out;
    }

    static Forgetting forgettingOf(RowLayout layout, PackedRow mark) {
        return new Forgetting(Objects.requireNonNull(layout.knownTo(mark)), layout.from(mark));
    }

    /** @throws NotReady if a row does not fit its types, or versions would overlap */
    Synced run(RankSorter stored) {
        PackedRow old = null;
        PackedRow news = null;
        byte[] rank = {};
        Iterator<Entry> merged =
                RankSorter.merge(List.of(stored.iterator(), stage.sorted().iterator()));
        while (merged.hasNext()) {
            Entry entry = merged.next();
            if (!Arrays.equals(rank, entry.rank())) {
                settle(rank, old, news);
                old = null;
                news = null;
                rank = entry.rank();
            }
            PackedRow row = new PackedRow(entry.value());
            switch (row.tag()) {
                case STORED -> old = row;
                case NEIGHBOUR -> old = old == null ? row : old;
                case PUT, MISFIT, REMOVE -> news = row;
                case END -> {
                    endedVersion = rank;
                    endedAt = layout.knownTo(row);
                }
                case FORGET -> forget(rank, forgettingOf(layout, row));
            }
        }
        settle(rank, old, news);
        return new Synced(label, written, deleted);
    }

    /** Some of the columns that the new rows have values in, and the job file does not declare. */
    Set<String> undeclared() {
        return undeclared;
    }

    private void forget(byte[] key, Forgetting forgetting) {
        if (!Arrays.equals(key, forgottenKey)) {
            forgottenKey = key;
            forgettings.clear();
        }
        forgettings.add(forgetting);
    }

    /** Decides on one rank, of which there may be a stored row and a new one. */
    private void settle(byte[] rank, @Nullable PackedRow old, @Nullable PackedRow news) {
        if (news != null) {
            replace(rank, old, news);
        } else if (old != null && old.tag() == Tag.NEIGHBOUR) {
            refuseOverlap(rank, old);
        } else if (old != null) {
            carryOver(rank, old);
        }
    }

    private void replace(byte[] rank, @Nullable PackedRow old, PackedRow news) {
        if (news.tag() == Tag.MISFIT) {
            throw NotReady.misfit(layout.wanted().topic());
        }
        if (news.tag() == Tag.REMOVE) {
            deleted += old == null ? 0 : 1;
            return;
        }
        String column = news.undeclared();
        if (column != null && undeclared.size() < MOST_NAMED_COLUMNS) {
            undeclared.add(column);
        }
        written += old != null && old.hasValuesOf(news) ? 0 : 1;
        keep(rank, news);
    }

    private void carryOver(byte[] rank, PackedRow old) {
        Long end = endedAt != null && RowLayout.startsWith(rank, endedVersion) ? endedAt : stage.allEndAt();
        PackedRow row = end != null && layout.knownTo(old) == null ? layout.withKnownTo(old, end) : old;
        written += Objects.equals(layout.knownTo(row), layout.knownTo(old)) ? 0 : 1;
        boolean isForgotten = !forgettings.isEmpty()
                && RowLayout.startsWith(rank, forgottenKey)
                && forgettings.stream()
                        .anyMatch(each -> each.covers(Objects.requireNonNull(layout.from(row)), layout.knownTo(row)));
        if (stage.isWhole() || isForgotten) {
            deleted++;
        } else {
            keep(rank, row);
        }
    }

    private void keep(byte[] rank, PackedRow row) {
        refuseOverlap(rank, row);
        out.accept(rank, row);
    }

    private void refuseOverlap(byte[] rank, PackedRow version) {
        if (layout.wanted().role() != SyncTable.Role.HISTORY) {
            return;
        }

        long from = Objects.requireNonNull(layout.from(version));
        if (from < lastEnd && RowLayout.haveSameKey(rank, lastRank)) {
            throw NotReady.overlap(layout.wanted().topic(), label);
        }
        lastRank = rank;
        lastEnd = layout.isOpen(version) ? Long.MAX_VALUE : Objects.requireNonNullElse(layout.to(version), from);
    }
}
