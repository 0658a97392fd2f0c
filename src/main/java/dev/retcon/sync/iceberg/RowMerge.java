package dev.retcon.sync.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.output.audit.Forgetting;
import dev.retcon.read.Sorter;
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
    private final BiConsumer<byte[], @Nullable Object[]> out;
    private final Set<String> undeclared = new TreeSet<>();
    private long written;
    private long deleted;

    // The marks of an audit, which sort ahead of the rows that they concern.
    private final List<Forgetting> forgettings = new ArrayList<>();
    private byte[] forgottenKey = {};
    private byte[] endedVersion = {};
    private @Nullable Long endedAt;

    // The version before, for the test of overlaps.
    private byte[] lastKey = {};
    private long lastEnd;

    /** @param out takes each row that the new files are to hold, with its rank */
    RowMerge(RowLayout layout, IcebergStage stage, String label, BiConsumer<byte[], @Nullable Object[]> out) {
        this.layout = layout;
        this.stage = stage;
        this.label = label;
        this.out = out;
    }

    static Forgetting forgettingOf(RowLayout layout, @Nullable Object[] mark) {
        return new Forgetting(Objects.requireNonNull(layout.knownTo(mark)), layout.from(mark));
    }

    /** @throws NotReady if a row does not fit its types, or versions would overlap */
    Synced run(Sorter stored) {
        List<byte[]> old = null;
        List<byte[]> news = null;
        byte[] rank = {};
        for (Iterator<List<byte[]>> entries = Sorter.merge(List.of(stored, stage.entries()), Sorter.BY_FIRST_PART);
                entries.hasNext(); ) {
            List<byte[]> entry = entries.next();
            if (!Arrays.equals(rank, entry.get(0))) {
                settle(rank, old, news);
                old = null;
                news = null;
                rank = entry.get(0);
            }
            switch (Tag.of(entry)) {
                case STORED -> old = entry;
                case NEIGHBOUR -> old = old == null ? entry : old;
                case PUT, MISFIT, REMOVE -> news = entry;
                case END -> {
                    endedVersion = rank;
                    endedAt = layout.knownTo(layout.decode(entry.get(1)));
                }
                case FORGET -> forget(rank, forgettingOf(layout, layout.decode(entry.get(1))));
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

    private void settle(byte[] rank, @Nullable List<byte[]> old, @Nullable List<byte[]> news) {
        if (news != null) {
            replace(rank, old, news);
        } else if (old != null && Tag.of(old) == Tag.NEIGHBOUR) {
            refuseOverlap(layout.decode(old.get(1)));
        } else if (old != null) {
            carryOver(rank, layout.decode(old.get(1)));
        }
    }

    private void replace(byte[] rank, @Nullable List<byte[]> old, List<byte[]> news) {
        if (Tag.of(news) == Tag.MISFIT) {
            throw NotReady.misfit(layout.wanted().topic());
        }
        if (Tag.of(news) == Tag.REMOVE) {
            deleted += old == null ? 0 : 1;
            return;
        }
        if (news.size() > 2 && undeclared.size() < MOST_NAMED_COLUMNS) {
            undeclared.add(new String(news.get(2), UTF_8));
        }
        @Nullable Object[] row = layout.decode(news.get(1));
        written += old != null && Arrays.equals(row, layout.decode(old.get(1))) ? 0 : 1;
        keep(rank, row);
    }

    private void carryOver(byte[] rank, @Nullable Object[] row) {
        Long end = endedAt != null && RowLayout.startsWith(rank, endedVersion) ? endedAt : stage.allEndAt();
        if (end != null && layout.knownTo(row) == null) {
            layout.setKnownTo(row, end);
            written++;
        }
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

    private void keep(byte[] rank, @Nullable Object[] row) {
        refuseOverlap(row);
        out.accept(rank, row);
    }

    private void refuseOverlap(@Nullable Object[] version) {
        if (layout.wanted().role() != SyncTable.Role.HISTORY) {
            return;
        }
        byte[] key = layout.keyRank(version);
        long from = Objects.requireNonNull(layout.from(version));
        if (from < lastEnd && Arrays.equals(key, lastKey)) {
            throw NotReady.overlap(layout.wanted().topic(), label);
        }
        lastKey = key;
        lastEnd = layout.isOpen(version) ? Long.MAX_VALUE : Objects.requireNonNullElse(layout.to(version), from);
    }
}
