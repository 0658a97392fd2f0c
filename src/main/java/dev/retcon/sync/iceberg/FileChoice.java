package dev.retcon.sync.iceberg;

import dev.retcon.output.audit.Forgetting;
import dev.retcon.read.Sorter;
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
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that hold the rows which a stage changes. The bounds of a file rule it out, or it is skimmed.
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
    private final Sorter neighbours;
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
    FileChoice(ParquetRows parquet, List<RowFile> files, Sorter neighbours) {
        this.parquet = parquet;
        this.files = files;
        this.neighbours = neighbours;
        layout = parquet.layout();
    }

    /** Also chooses small files, when there are many. */
    Set<RowFile> choose(IcebergStage stage) {
        if (stage.touchesAll() || files.isEmpty()) {
            chosen.addAll(files);
            return chosen;
        }
        long bytes = 0;
        for (List<byte[]> entry : stage.entries()) {
            note(Tag.of(entry), layout.decode(entry.get(1)));
            bytes += BYTES_PER_ENTRY + 2L * entry.get(0).length;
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

    private void note(Tag tag, @Nullable Object[] row) {
        News news = keys.computeIfAbsent(layout.keyRank(row), any -> new News());
        if (tag == Tag.FORGET) {
            news.forgettings.add(RowMerge.forgettingOf(layout, row));
            news.earliest = Long.MIN_VALUE;
        } else {
            versions.add(ByteBuffer.wrap(layout.versionRank(row)));
            news.earliest = Math.min(news.earliest, start(row));
        }
    }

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
                neighbours.add(Tag.NEIGHBOUR.entry(layout.rank(row), layout, row));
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

    private long start(@Nullable Object[] row) {
        return Objects.requireNonNullElse(layout.from(row), 0L);
    }
}
