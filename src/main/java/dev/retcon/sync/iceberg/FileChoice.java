package dev.retcon.sync.iceberg;

import dev.retcon.output.audit.Forgetting;
import dev.retcon.read.sort.RankSorter;
import dev.retcon.sync.SyncTable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * Finds the files that hold the rows which a stage changes. A file that its bounds do not rule out is <em>skimmed</em>: only the
 * columns of its keys and times are read.
 *
 * <p>All closed versions of a key lie before its open one. So if the news of a key start no earlier than its open version,
 * they cannot concern a closed file. That is why changes in order cost the same however long the history is.
 */
final class FileChoice {
    /** The news are taken in portions of about this much heap. They are sorted, so each concerns only a part of the files. */
    private static final long PORTION_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final int BYTES_PER_ENTRY = 250;
    private static final int MOST_SMALL_FILES = 8;

    private final ParquetRows parquet;
    private final RowLayout layout;

    private final List<RowFile> files;
    private final RankSorter neighbours;
    private final Set<RowFile> chosen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final NavigableMap<byte[], News> keys = new TreeMap<>(Arrays::compareUnsigned);
    private final Set<ByteBuffer> versions = new HashSet<>();

    /** What the portion has for one key. */
    private static final class News {
        private final List<Forgetting> forgettings = new ArrayList<>(0);
        private long earliest = Long.MAX_VALUE;
        private boolean followsOpenVersion;
    }

    /** @param neighbours gets the versions of changed keys that were skimmed */
    FileChoice(ParquetRows parquet, List<RowFile> files, RankSorter neighbours) {
        this.parquet = parquet;
        this.files = files;
        this.neighbours = neighbours;
        layout = parquet.layout();
    }

    /** The files to write again. Small files are among them once there are many, so that they get merged. */
    Set<RowFile> choose(IcebergStage stage) {
        if (stage.touchesAll() || files.isEmpty()) {
            chosen.addAll(files);
            return chosen;
        }
        long bytes = 0;
        for (RankSorter.Entry entry : stage.sorted()) {
            note(new PackedRow(entry.value()));
            bytes += BYTES_PER_ENTRY + 2L * entry.rank().length;
            if (bytes > PORTION_BYTES) {
                searchPortion();
                bytes = 0;
            }
        }
        searchPortion();
        chooseSmall(true);
        chooseSmall(false);
        return chosen;
    }

    private void note(PackedRow row) {
        News news = keys.computeIfAbsent(layout.keyRank(row), any -> new News());
        if (row.tag() == Tag.FORGET) {
            news.forgettings.add(RowMerge.forgettingOf(layout, row));
            news.earliest = Long.MIN_VALUE;
        } else {
            versions.add(ByteBuffer.wrap(layout.versionRank(row)));
            news.earliest = Math.min(news.earliest, start(row));
        }
    }

    /** The open files go first, since they tell for which keys the closed ones can be spared. */
    private void searchPortion() {
        for (RowFile file : files) {
            if (!file.isClosed() && file.within(keys).findAny().isPresent()) {
                skim(file);
            }
        }
        for (RowFile file : files) {
            if (file.isClosed()
                    && !chosen.contains(file)
                    && file.within(keys).anyMatch(news -> !news.followsOpenVersion && news.earliest <= file.latest())) {
                skim(file);
            }
        }
        keys.clear();
        versions.clear();
    }

    private void skim(RowFile file) {
        parquet.skim(file, row -> {
            News news = keys.get(layout.keyRank(row));
            if (news == null) {
                return;
            }
            Long knownTo = layout.knownTo(row);
            news.followsOpenVersion |= layout.isOpen(row) && start(row) <= news.earliest;
            if ((knownTo == null && versions.contains(ByteBuffer.wrap(layout.versionRank(row))))
                    || news.forgettings.stream().anyMatch(forgetting -> forgetting.covers(start(row), knownTo))) {
                chosen.add(file);
            } else if (layout.wanted().role() == SyncTable.Role.HISTORY) {
                neighbours.add(layout.entryOf(row));
            }
        });
    }

    /** A file joins only if it is no larger than those before it together, so each row is rewritten only a few times. */
    private void chooseSmall(boolean closed) {
        List<RowFile> small = files.stream()
                .filter(file -> file.isClosed() == closed && !chosen.contains(file))
                .filter(file -> SortedFiles.isSmall(file.file().fileSizeInBytes(), parquet.targetBytes()))
                .sorted(Comparator.comparingLong(file -> file.file().recordCount()))
                .toList();
        long rows = 0;
        for (int i = 0; small.size() >= MOST_SMALL_FILES && i < small.size(); i++) {
            long more = small.get(i).file().recordCount();
            if (i > 1 && more > rows) {
                return;
            }
            chosen.add(small.get(i));
            rows += more;
        }
    }

    private long start(PackedRow row) {
        return Objects.requireNonNullElse(layout.from(row), 0L);
    }
}
