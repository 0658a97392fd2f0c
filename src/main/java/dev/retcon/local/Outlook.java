package dev.retcon.local;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.commit.Admission;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.progress.Pulse;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.connector.InputLoss;
import dev.retcon.kafka.connector.InputSource;
import dev.retcon.mend.repair.SavedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * What the next {@code run} would make of the state folder, found without starting Flink.
 *
 * @param refusal null if it would go on
 * @param losesInput whether it would find input lost, which the job file may accept
 */
public record Outlook(@Nullable Refusal refusal, boolean losesInput) {
    private static final Outlook CLEAR = new Outlook(null, false);

    /**
     * For a command that does not hold the folder's lock. It finds no obstacle for a running job, which has passed these checks,
     * nor for state that it cannot read, as on a cluster or in another user's folder.
     */
    public static Outlook of(Job job, Commits commits) {
        Path folder = Path.of(job.stateDir());
        if (Files.isDirectory(folder) && !Files.isReadable(folder)) {
            return CLEAR;
        }
        try {
            if (FolderSetup.format(folder).isEmpty()) {
                return withoutState(job, commits);
            }
            Path opened = FolderSetup.open(job, notice -> {});
            if (StateFolder.isLocked(opened)) {
                return CLEAR;
            }
            Outlook outlook = new CheckpointFolder(opened.resolve(StateFolder.CHECKPOINTS))
                    .resumePoint()
                    .map(point -> from(job, point.path()))
                    .orElseGet(() -> withoutState(job, commits));
            return StateFolder.isLocked(opened) ? CLEAR : outlook;
        } catch (Refusal refusal) {
            return new Outlook(refusal, false);
        }
    }

    /** The same from a savepoint, if one is named. That a running job has gone on from there is no obstacle. */
    public static Outlook of(Job job, Commits commits, @Nullable String savepoint) {
        if (savepoint == null) {
            return of(job, commits);
        }
        return isRunning(job, commits) ? CLEAR : from(job, savepoint);
    }

    /** @param state a checkpoint or savepoint, or null for none */
    public static Outlook from(Job job, @Nullable String state) {
        try {
            FlinkOptions.of(job, new Configuration());
            if (state == null) {
                Admission.rehearse(job, 0, null);
                return CLEAR;
            }
            SavedRun saved = new SavedRun(state);
            Admission.rehearse(job, saved.checkpoint(), saved.ledger());
            List<byte[]> splits = new ArrayList<>();
            for (Table table : job.tables()) {
                for (Input input : table.inputs()) {
                    splits.addAll(saved.splits(table, input));
                }
            }
            List<String> losses = InputSource.losses(job, splits);
            losses.forEach(loss -> InputLoss.report(job, loss));
            return new Outlook(null, !losses.isEmpty());
        } catch (Refusal | SuppressRestartsException e) {
            return new Outlook(FlinkFailures.refusal(e).orElseThrow(() -> e), false);
        } catch (IOException e) {
            return new Outlook(
                    new Refusal("The state at " + state + " cannot be read: " + FlinkFailures.oneLine(e)
                            + " Put back a copy of it, or start with --from SAVEPOINT."),
                    false);
        }
    }

    /** A local job is running if its folder is locked. For any other job, its last sign of life in Kafka decides. */
    public static boolean isRunning(Job job, Commits commits) {
        boolean here = FolderSetup.isUsable(job);
        if (here && StateFolder.isLocked(FolderSetup.open(job, notice -> {}))) {
            return true;
        }
        return (!here || ranElsewhere(commits))
                && new JobProgress(commits).pulse().filter(Pulse::isFresh).isPresent();
    }

    public boolean isClear() {
        return equals(CLEAR);
    }

    private static Outlook withoutState(Job job, Commits commits) {
        return ranElsewhere(commits) ? CLEAR : from(job, null);
    }

    static boolean ranElsewhere(Commits commits) {
        return new JobProgress(commits)
                .runs().stream().findFirst().filter(last -> !last.local()).isPresent();
    }
}
