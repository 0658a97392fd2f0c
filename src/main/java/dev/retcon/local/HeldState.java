package dev.retcon.local;

import dev.retcon.config.Job;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.state.savepoint.CheckpointFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Utils;

/**
 * A job's state, held for one command that only reads it. It takes no lock from the job, which may run, stop or start
 * meanwhile. A running job deletes each checkpoint when it has the next, so the newest is kept through hard links.
 *
 * <p>The links also keep values that are erased later. So they lie in {@code held/ID/}, which is locked for as long as its
 * command lives. What a killed command has left there is deleted by the next such command, and when a run starts or ends.
 */
public final class HeldState implements AutoCloseable {
    private static final String LOCK = "lock";
    private static final long POLL_MILLIS = 100;

    private final Path folder;
    private final Path own;
    private final LockFile lock;

    private HeldState(Path folder, Path own, LockFile lock) {
        this.folder = folder;
        this.own = own;
        this.lock = lock;
    }

    public static HeldState open(Job job, Consumer<String> notices) {
        Path folder = FolderSetup.open(job, notices);
        LogFile.keepIn(folder);
        clearAbandoned(folder);
        Path held = folder.resolve(StateFolder.HELD);
        LockFile turn = takeTurn(held);
        try (turn) {
            Path own = Files.createTempDirectory(held, null);
            return new HeldState(folder, own, LockFile.take(own.resolve(LOCK)));
        } catch (IOException e) {
            throw StateFiles.unusable(held, e);
        }
    }

    /**
     * Lets a job file that lies beside the live one look at the live one's folder, which it may not run in.
     *
     * @return the same job, if it is no such candidate
     */
    public static Job admitCandidate(Job job, Consumer<String> notices) {
        Optional<Path> owner = FolderSetup.otherOwner(job);
        owner.ifPresent(live -> notices.accept("This file is taken as a candidate to replace " + live.getFileName()
                + ", which the state folder belongs to."));
        return owner.map(live -> job.withStateOwner(live.toString())).orElse(job);
    }

    /** Whether this user has a state folder with the job's state, which is not so once it has moved to a cluster. */
    public static boolean isHere(Job job, Commits commits) {
        return FolderSetup.isUsable(job) && !Outlook.ranElsewhere(commits);
    }

    /** Waits while a job has just been started. Only its first checkpoint tells which edits it has taken on. */
    public void awaitFirstCheckpoint(Consumer<String> notices) {
        CheckpointFolder checkpoints = new CheckpointFolder(folder.resolve(StateFolder.CHECKPOINTS));
        BooleanSupplier starting = () -> StateFolder.isLocked(folder) && checkpoints.hasRunWithoutCheckpoint();
        if (starting.getAsBoolean()) {
            notices.accept("Waiting for the job's first checkpoint.");
        }
        while (starting.getAsBoolean()) {
            Utils.sleep(POLL_MILLIS);
        }
    }

    /** The path of the state that a run would go on from now, which stays until this is closed. Call it once. */
    public Optional<String> holdNewest() {
        Path root = folder.resolve(StateFolder.CHECKPOINTS);
        CheckpointFolder checkpoints = new CheckpointFolder(root);
        Optional<ResumePoint> point = checkpoints.newest();
        while (point.isPresent() && point.get().own()) {
            Path checkpoint = Path.of(point.get().path());
            Path links = own.resolve(StateFolder.CHECKPOINTS);
            try {
                return Optional.of(
                        new CheckpointFiles(root, checkpoint).linkInto(links).toString());
            } catch (IOException e) {
                Optional<ResumePoint> newer = checkpoints.newest();
                if (newer.equals(point)) {
                    throw StateFiles.unusable(checkpoint, e);
                }
                StateFolder.discard(links);
                point = newer;
            }
        }
        return point.map(ResumePoint::path);
    }

    /** For the command's own working files. */
    public Path work() {
        return own;
    }

    @Override
    public void close() {
        lock.close();
        clearAbandoned(folder);
    }

    static void clearAbandoned(Path folder) {
        Path held = folder.resolve(StateFolder.HELD);
        if (!Files.isDirectory(held)) {
            return;
        }
        LockFile turn = takeTurn(held);
        try (turn) {
            for (Path one : StateFiles.children(held)) {
                if (Files.isDirectory(one)) {
                    LockFile.tryTake(one.resolve(LOCK)).ifPresent(free -> {
                        free.close();
                        StateFolder.discard(one);
                    });
                }
            }
        }
    }

    /** Commands take turns here, or one could clear a folder that another has made and not yet locked. */
    private static LockFile takeTurn(Path held) {
        try {
            return LockFile.take(Files.createDirectories(held).resolve(LOCK));
        } catch (IOException e) {
            throw StateFiles.unusable(held, e);
        }
    }
}
