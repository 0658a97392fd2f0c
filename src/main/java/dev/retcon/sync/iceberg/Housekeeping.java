package dev.retcon.sync.iceberg;

import dev.retcon.sync.iceberg.storage.OwnFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.SnapshotUtil;

/** Removes old snapshots, and the files that no snapshot needs. */
final class Housekeeping {

    /** In the summary of a snapshot, it says that those before it may hold erased values. */
    static final String ERASED = "retcon.erased";

    private final Duration keep;
    private final Consumer<String> notices;

    /** @param keep how long a snapshot stays after the next has replaced it */
    Housekeeping(Duration keep, Consumer<String> notices) {
        this.keep = keep;
        this.notices = notices;
    }

    /** @param sweeps whether to look for stray files even if nothing was erased */
    void run(Table table, Place place, boolean sweeps) {
        List<Snapshot> line = new ArrayList<>();
        SnapshotUtil.currentAncestors(table).forEach(line::add);
        boolean erased = line.stream().anyMatch(snapshot -> snapshot.summary().containsKey(ERASED));
        long cutoff = erased ? Long.MAX_VALUE : System.currentTimeMillis() - keep.toMillis();
        Optional<Snapshot> oldestKept = line.stream()
                .filter(snapshot -> snapshot.timestampMillis() <= cutoff)
                .findFirst();
        boolean keepsOnlyCurrent = oldestKept.isPresent() && oldestKept.get().equals(table.currentSnapshot());
        boolean namesRemovedFiles =
                table.currentSnapshot().allManifests(table.io()).stream().anyMatch(ManifestFile::hasDeletedFiles);
        List<String> strays = sweeps || erased ? strays(table) : List.of();
        if (erased || !strays.isEmpty() || (keepsOnlyCurrent && namesRemovedFiles)) {
            // The new manifests lack the bounds of removed files. The commit also makes it safe to delete the strays.
            // If their writer has committed first, this commit fails, and otherwise the writer's will.
            RewriteManifests rewrite = table.rewriteManifests().clusterBy(file -> "all");
            place.properties().forEach(rewrite::set);
            rewrite.commit();
            strays.forEach(table.io()::deleteFile);
        }
        if (keepsOnlyCurrent) {
            expireBefore(table, Long.MAX_VALUE);
        } else {
            oldestKept.ifPresent(snapshot -> expireBefore(table, snapshot.timestampMillis()));
        }
        if (erased && table.refs().size() > 1) {
            notices.accept(table.name() + " has tags or branches, whose snapshots may hold erased values. Drop them.");
        }
    }

    /**
     * Finds the files that a sync wrote and no snapshot has. They are left by a kill or a refused commit, or are those of
     * another sync that is about to commit.
     */
    private static List<String> strays(Table table) {
        Map<String, String> own = new HashMap<>();
        if (table.io() instanceof SupportsPrefixOperations io) {
            for (String folder : List.of("/data/", "/metadata/")) {
                io.listPrefix(table.location() + folder)
                        .forEach(file -> own.put(OwnFiles.nameOf(file.location()), file.location()));
            }
        }
        own.keySet().removeIf(name -> !OwnFiles.isMarked(name));
        Set<ManifestFile> manifests = new HashSet<>();
        for (Snapshot snapshot : table.snapshots()) {
            own.remove(OwnFiles.nameOf(snapshot.manifestListLocation()));
            manifests.addAll(snapshot.allManifests(table.io()));
        }
        for (ManifestFile manifest : manifests) {
            own.remove(OwnFiles.nameOf(manifest.path()));
            if (manifest.content() == ManifestContent.DATA) {
                try (CloseableIterable<String> paths = ManifestFiles.readPaths(manifest, table.io(), table.specs())) {
                    paths.forEach(path -> own.remove(OwnFiles.nameOf(path)));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        return List.copyOf(own.values());
    }

    /** Commits nothing unless some snapshot would go. */
    private static void expireBefore(Table table, long millis) {
        Set<Long> named =
                table.refs().values().stream().map(SnapshotRef::snapshotId).collect(Collectors.toSet());
        for (Snapshot snapshot : table.snapshots()) {
            if (snapshot.timestampMillis() < millis && !named.contains(snapshot.snapshotId())) {
                table.expireSnapshots().expireOlderThan(millis).retainLast(1).commit();
                return;
            }
        }
    }
}
