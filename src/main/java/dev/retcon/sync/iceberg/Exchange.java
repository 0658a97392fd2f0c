package dev.retcon.sync.iceberg;

import dev.retcon.read.sort.RankSorter;
import dev.retcon.sync.SyncMessages;
import dev.retcon.sync.Synced;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;

/** The files that one commit removes from a table, and those that it adds. Closing it deletes what was never offered. */
final class Exchange implements AutoCloseable {
    private final KeptTable kept;
    private final Consumer<String> notices;
    private final Transaction transaction;
    private final boolean losesColumns;
    private final boolean altersColumns;
    private final ParquetRows parquet;
    private final List<RowFile> staying;
    private final List<RowFile> removed = new ArrayList<>();
    private final List<RowFile> added = new ArrayList<>();
    private boolean isOffered;

    /** @param needsTooLarge whether a row has {@code _too_large} */
    Exchange(KeptTable kept, boolean needsTooLarge, Consumer<String> notices) {
        this.kept = kept;
        this.notices = notices;
        Table table = kept.createIfMissing();
        IcebergColumns columns = kept.columns();
        transaction = table.newTransaction();
        losesColumns = !columns.outdated(table.schema()).isEmpty();
        altersColumns = columns.applyTo(transaction, needsTooLarge, kept.toString(), notices);
        RowLayout layout = new RowLayout(kept.wanted(), columns.fields())
                .widenedTo(transaction.table().schema());
        parquet = new ParquetRows(transaction.table(), layout, columns.metricsProperties());
        staying = new ArrayList<>(describe(kept.files()));
    }

    /** Writes the new files. If they hold just the rows of the files that they would replace, it deletes them again. */
    Synced write(IcebergStage stage) {
        RowLayout layout = parquet.layout();
        Synced result;
        try (RankSorter stored = new RankSorter()) {
            Set<RowFile> chosen = new FileChoice(parquet, staying, stored).choose(stage);
            removed.addAll(chosen);
            staying.removeIf(chosen::contains);
            removed.forEach(file -> parquet.read(file, row -> stored.add(layout.entryOf(row))));
            result = merge(stored, stage);
        }
        if (result.written() + result.deleted() == 0 && !altersColumns) {
            parquet.discard();
            staying.addAll(removed);
            removed.clear();
            added.clear();
        }
        return result;
    }

    /** Stages the open versions that this history will have, as all the rows of a current table. Call {@link #write} first. */
    void pickCurrent(IcebergStage current, RowLayout currentLayout) {
        RowLayout layout = parquet.layout();
        int[] positions = currentLayout.wanted().columns().keySet().stream()
                .mapToInt(layout::indexOf)
                .toArray();

        PackedRow.Builder packer = new PackedRow.Builder(positions.length);
        Stream.concat(staying.stream(), added.stream())
                .filter(file -> !file.isClosed())
                .forEach(file -> parquet.read(file, row -> {
                    if (layout.isOpen(row)) {
                        Arrays.stream(positions).forEach(i -> packer.copy(row, i));
                        current.add(packer.build(Tag.PUT));
                    }
                }));
    }

    /** @param erased whether the earlier snapshots may hold erased values */
    void commit(Place place, boolean erased) {
        SnapshotUpdate<?> update;
        if (removed.isEmpty()) {
            AppendFiles append = transaction.newAppend();
            added.forEach(file -> append.appendFile(file.file()));
            update = append;
        } else {
            OverwriteFiles overwrite = transaction.newOverwrite();
            removed.forEach(file -> overwrite.deleteFile(file.file()));
            added.forEach(file -> overwrite.addFile(file.file()));
            update = overwrite;
        }

        place.properties().forEach(update::set);

        if (erased) {
            update.set(Housekeeping.ERASED, "true");
        }
        update.commit();
        UpdateProperties properties = transaction.updateProperties();
        place.properties().forEach(properties::set);
        properties.commit();
        // A commit that seems to fail may have succeeded, so from here on only Housekeeping may delete the files.
        isOffered = true;
        transaction.commitTransaction();
    }

    @Override
    public void close() {
        if (!isOffered) {
            parquet.discard();
        }
    }

    private Synced merge(RankSorter stored, IcebergStage stage) {
        RowLayout layout = parquet.layout();
        Map<Boolean, List<RowFile>> byKind = staying.stream().collect(Collectors.partitioningBy(RowFile::isClosed));
        SortedFiles open = new SortedFiles(parquet, RowFile.OPEN, byKind.getOrDefault(false, List.of()));
        SortedFiles closed = new SortedFiles(parquet, RowFile.CLOSED, byKind.getOrDefault(true, List.of()));
        RowMerge merge = new RowMerge(
                layout, stage, kept.toString(), (rank, row) -> (layout.isOpen(row) ? open : closed).write(rank, row));
        Synced result;
        try (open;
                closed) {
            result = merge.run(stored);
        }
        if (!merge.undeclared().isEmpty()) {
            notices.accept(
                    SyncMessages.undeclared(kept.wanted().topic(), kept.toString(), merge.undeclared(), losesColumns));
        }
        added.addAll(describe(open.files()));
        added.addAll(describe(closed.files()));
        return result;
    }

    private List<RowFile> describe(List<DataFile> files) {
        return files.stream()
                .map(file -> RowFile.of(file, transaction.table().schema(), kept.wanted()))
                .toList();
    }
}
