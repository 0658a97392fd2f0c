package dev.retcon.local;

import dev.retcon.engine.model.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;

/**
 * The state that a run starts from.
 *
 * @param own whether it is a checkpoint of the state folder, which Flink builds on and deletes in time; a savepoint
 *     stays its user's
 */
record ResumePoint(String path, boolean own) {
    /** A savepoint as a user names it: by a URI, or by a path from the working folder. */
    static ResumePoint savepoint(String name) {
        if (name.matches("[a-zA-Z][a-zA-Z0-9+.-]+:/.*")) {
            return new ResumePoint(name, false);
        }
        Path path = Path.of(name).toAbsolutePath().normalize();
        if (!Files.isRegularFile(path) && !Files.isRegularFile(path.resolve(CheckpointFolder.METADATA))) {
            throw new Refusal("There is no savepoint at " + path + ". Name the folder that holds its "
                    + CheckpointFolder.METADATA + " file.");
        }
        return new ResumePoint(path.toString(), false);
    }

    void applyTo(Configuration configuration) {
        configuration.set(StateRecoveryOptions.SAVEPOINT_PATH, path);
        // An input or a table may have been removed. The job itself checks that the state suits its outputs.
        configuration.set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
        configuration.set(
                StateRecoveryOptions.RESTORE_MODE, own ? RecoveryClaimMode.CLAIM : RecoveryClaimMode.NO_CLAIM);
    }
}
