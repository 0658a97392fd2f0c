package dev.retcon.local;

import dev.retcon.state.savepoint.CheckpointFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The checkpoints of all runs: {@code RUN/chk-N/} and {@code RUN/shared/}, as Flink writes them. Runs are numbered
 * because checkpoint numbers go back when a run starts from a savepoint. A run's folder may instead hold a file
 * with the path of a savepoint.
 */
final class CheckpointFolder {
    /** Flink moves this file into place last, so it marks a complete checkpoint. */
    static final String METADATA = "_metadata";

    private static final String CHECKPOINT_PREFIX = "chk-";
    private static final String SAVEPOINT_FILE = "savepoint";

    private final Path folder;

    CheckpointFolder(Path folder) {
        this.folder = folder;
    }

    /** The {@link #newest}, made ready to start from. Only the holder of the folder's lock may rely on it. */
    Optional<ResumePoint> resumePoint() {
        Optional<ResumePoint> point = newest();
        point.filter(ResumePoint::own).ifPresent(own -> followMove(Path.of(own.path())));
        return point;
    }

    /** The newest complete checkpoint of the newest run that has one. */
    Optional<ResumePoint> newest() {
        for (Path run : newestFirst(folder, "")) {
            for (Path checkpoint : newestFirst(run, CHECKPOINT_PREFIX)) {
                if (Files.exists(checkpoint.resolve(METADATA))) {
                    return Optional.of(new ResumePoint(checkpoint.toString(), true));
                }
            }
            Optional<String> savepoint = StateFiles.read(run.resolve(SAVEPOINT_FILE));
            if (savepoint.isPresent()) {
                return savepoint.map(path -> new ResumePoint(path, false));
            }
        }
        return Optional.empty();
    }

    /** Whether a run has begun after that of the {@link #newest} checkpoint. */
    boolean hasRunWithoutCheckpoint() {
        return newestFirst(folder, "").stream()
                .findFirst()
                .filter(run -> newest().filter(point -> Path.of(point.path()).startsWith(run))
                        .isEmpty())
                .isPresent();
    }

    void resumeFrom(ResumePoint savepoint) {
        StateFiles.write(nextRun().resolve(SAVEPOINT_FILE), savepoint.path());
    }

    /** Moves a savepoint in as the newest checkpoint. That works because it refers to its files by relative paths. */
    void adopt(Path savepoint) {
        try {
            Files.move(
                    savepoint,
                    Files.createDirectories(nextRun()).resolve(CHECKPOINT_PREFIX + 0),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw StateFiles.unusable(folder, e);
        }
    }

    Path nextRun() {
        long last = newestFirst(folder, "").stream()
                .mapToLong(run -> number(run, ""))
                .findFirst()
                .orElse(0);
        return folder.resolve(String.valueOf(last + 1));
    }

    /**
     * Deletes all that the resume point does not need. Flink deletes only the files that it knows of, which leaves out
     * those of checkpoints that a kill cut short, and the folders of earlier runs.
     */
    void prune() {
        Optional<ResumePoint> point = resumePoint();
        // A savepoint may be one of these checkpoints, so they stay until a run has made its own.
        if (!Files.exists(folder) || (point.isPresent() && !point.get().own())) {
            return;
        }
        Optional<Path> checkpoint = point.map(own -> Path.of(own.path()));
        Set<Path> shared = checkpoint
                .map(path -> new CheckpointFiles(folder, path).shared())
                .orElse(Set.of());
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                boolean needed = shared.contains(path)
                        || checkpoint.filter(path::startsWith).isPresent()
                        || path.equals(folder)
                        || (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                                && !StateFiles.children(path).isEmpty());
                if (!needed) {
                    Files.delete(path);
                }
            }
        } catch (IOException e) {
            throw StateFiles.unusable(folder, e);
        }
    }

    private void followMove(Path checkpoint) {
        try {
            new CheckpointFiles(folder, checkpoint).followMove();
        } catch (IOException e) {
            throw StateFiles.unusable(checkpoint.resolve(METADATA), e);
        }
    }

    private static List<Path> newestFirst(Path parent, String prefix) {
        return StateFiles.children(parent).stream()
                .filter(path -> path.getFileName().toString().matches(prefix + "\\d{1,18}"))
                .sorted(Comparator.comparingLong((Path path) -> number(path, prefix))
                        .reversed())
                .toList();
    }

    private static long number(Path path, String prefix) {
        return Long.parseLong(path.getFileName().toString().substring(prefix.length()));
    }
}
