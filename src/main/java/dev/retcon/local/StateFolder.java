package dev.retcon.local;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.settings.JobDigest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.common.utils.Utils;

/**
 * A job's {@code state_dir}, locked for one {@code run} or {@code repair}.
 *
 * <pre>
 * retcon-format     the version of this layout
 * job-file          the name of the job file that a default folder belongs to
 * run.lock          held by this object
 * checkpoints/RUN/  see {@link CheckpointFolder}
 * work/             RocksDB's and Flink's working files, worthless once the process ends
 * held/             see {@link HeldState}
 * broker/           see {@link BrokerFolder}
 * last-run          the digest of the job that last stopped cleanly
 * retcon.log        see {@link LogFile}
 * </pre>
 */
public final class StateFolder implements AutoCloseable {
    static final String CHECKPOINTS = "checkpoints";
    static final String WORK = "work";
    static final String HELD = "held";
    static final String BROKER = "broker";

    private static final String LOCK = "run.lock";
    private static final long GLANCE_MILLIS = 200;
    private static final String LAST_RUN = "last-run";

    private final Path folder;
    private final LockFile lock;
    private final CheckpointFolder checkpoints;

    private StateFolder(Path folder, LockFile lock) {
        this.folder = folder;
        this.lock = lock;
        this.checkpoints = new CheckpointFolder(folder.resolve(CHECKPOINTS));
    }

    /** Takes the folder, making it if need be, and sends the log there unless it has a file already. */
    public static StateFolder lock(Job job, Consumer<String> notices) {
        Path folder = FolderSetup.open(job, notices);
        LockFile lock = LockFile.tryTake(folder.resolve(LOCK))
                .or(() -> {
                    // `status` takes the lock for an instant, to see whether anyone has it.
                    Utils.sleep(GLANCE_MILLIS);
                    return LockFile.tryTake(folder.resolve(LOCK));
                })
                .orElseThrow(() -> new Refusal("Another `retcon run`, `repair` or `rebuild` is using " + folder
                        + ". Stop it or wait for it to end."));
        LogFile.keepIn(folder);
        StateFolder state = new StateFolder(folder, lock);
        state.clearWork();
        return state;
    }

    /** The checkpoint or savepoint that the next run goes on from. */
    public Optional<String> resumePoint() {
        return checkpoints.resumePoint().map(ResumePoint::path);
    }

    /** The full path of a savepoint that a user has named. Refuses a local path that holds none. */
    public static String savepoint(String name) {
        return ResumePoint.savepoint(name).path();
    }

    /** Makes the next run go on from a savepoint, which must stay where it is until that run has a checkpoint. */
    public void resumeFrom(String savepoint) {
        forgetLastRun();
        checkpoints.resumeFrom(ResumePoint.savepoint(savepoint));
    }

    /** Makes a savepoint in {@link #work} the folder's newest checkpoint, all at once. */
    public void adopt(String savepoint) {
        checkpoints.adopt(Path.of(new org.apache.flink.core.fs.Path(savepoint).getPath()));
    }

    /**
     * Deletes the checkpoints before the newest, and those that a killed command has held. They may have values that have
     * been erased since. No job may be running.
     */
    public void dropOlderCheckpoints() {
        checkpoints.prune();
        HeldState.clearAbandoned(folder);
    }

    /** Makes the next {@code run --once} start Flink even if there is no new input. */
    public void forgetLastRun() {
        StateFiles.delete(folder.resolve(LAST_RUN));
    }

    /** Notes that the job with this digest has stopped with everything committed. */
    public void rememberLastRun(JobDigest digest) {
        StateFiles.write(folder.resolve(LAST_RUN), digest.hex());
    }

    public boolean wasLastRun(JobDigest digest) {
        return StateFiles.read(folder.resolve(LAST_RUN)).filter(digest::matches).isPresent();
    }

    /** Deletes a folder that no command is using. What cannot be deleted does no harm, and stays. */
    public static void discard(Path folder) {
        FileUtils.deleteDirectoryQuietly(folder.toFile());
    }

    @Override
    public void close() {
        clearWork();
        lock.close();
    }

    CheckpointFolder checkpoints() {
        return checkpoints;
    }

    /** For files that are worthless once the process ends. */
    public Path work() {
        return folder.resolve(WORK);
    }

    /** The embedded broker's part of the folder, which any command may use without the lock. */
    static Path broker(Job job, Consumer<String> notices) {
        return FolderSetup.open(job, notices).resolve(BROKER);
    }

    /** Whether a {@code run} or a {@code repair} has the folder at this moment. */
    static boolean isLocked(Path folder) {
        Optional<LockFile> lock = LockFile.tryTake(folder.resolve(LOCK));
        lock.ifPresent(LockFile::close);
        return lock.isEmpty();
    }

    /** Also true if the folder cannot be read, as another user's, so that the caller opens it and gets the right error. */
    static boolean hasBroker(Job job) {
        return !Files.notExists(Path.of(job.stateDir(), BROKER));
    }

    private void clearWork() {
        discard(work());
        HeldState.clearAbandoned(folder);
    }
}
