package dev.retcon.local;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.local.shortage.FullDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes a state folder or brings it up to date, and makes sure that it belongs to one user and one job file. */
final class FolderSetup {
    private static final String FORMAT = "3";
    private static final Set<String> READABLE_FORMATS = Set.of("1", "2", FORMAT);
    private static final String FORMAT_FILE = "retcon-format";
    private static final String OWNER_FILE = "job-file";
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");
    private static final Pattern OWN_ENTRY = Pattern.compile(
            "retcon-format|job-file|run\\.lock|checkpoints|work|held|broker|last-run|retcon\\.log(\\.\\d+)?|draft.*\\.tmp");

    private FolderSetup() {}

    /** Returns the folder's real path. */
    static Path open(Job job, Consumer<String> notices) {
        Path folder = Path.of(job.stateDir());
        try {
            folder = Files.createDirectories(folder).toRealPath();
        } catch (IOException e) {
            throw StateFiles.unusable(folder, e);
        }
        FullDisk.watch(folder);
        Optional<String> format = format(folder);
        requireOwner(job);
        makePrivate(job, folder);
        if (!format.equals(Optional.of(FORMAT))) {
            StateFiles.write(folder.resolve(FORMAT_FILE), FORMAT);
        }
        if (job.stateOwner() != null && owner(job).isEmpty()) {
            StateFiles.write(
                    folder.resolve(OWNER_FILE),
                    Path.of(job.stateOwner()).getFileName().toString());
        }
        if (format.isEmpty()) {
            notices.accept(announcement(Path.of(job.stateDir())));
        }
        return folder;
    }

    /** Whether the job has a state folder that this user may write to. */
    static boolean isUsable(Job job) {
        Path folder = Path.of(job.stateDir());
        return Files.isWritable(folder) && format(folder).isPresent();
    }

    /** Refuses a default folder that belongs to another job file, for as long as that file exists. */
    private static void requireOwner(Job job) {
        otherOwner(job).ifPresent(owner -> {
            throw new Refusal("The state folder " + job.stateDir() + " belongs to the job file " + owner.getFileName()
                    + ", and two jobs in it would mix their rows. Give this job another name, or a state_dir of its own. To hand the folder over, delete the file "
                    + OWNER_FILE + " in it.");
        });
    }

    /** The job file that the default folder belongs to, unless it is this job's own. */
    static Optional<Path> otherOwner(Job job) {
        return owner(job).filter(owner -> {
            try {
                return !Files.isSameFile(owner, Path.of(Objects.requireNonNull(job.stateOwner())));
            } catch (IOException e) {
                throw StateFiles.unusable(owner, e);
            }
        });
    }

    /** Empty for a folder that is not yet a state folder. */
    static Optional<String> format(Path folder) {
        // A command that is making the folder writes the format file before these, so they must be looked for first.
        boolean used = Stream.of(StateFolder.CHECKPOINTS, StateFolder.WORK, StateFolder.HELD, StateFolder.BROKER)
                .map(folder::resolve)
                .anyMatch(Files::exists);
        Optional<String> format = StateFiles.read(folder.resolve(FORMAT_FILE));
        if (format.isEmpty() && used) {
            throw new Refusal(
                    "The state folder " + folder
                            + " holds files that are not Retcon's, under names that Retcon would clear. Set state_dir to a folder of its own.");
        } else if (format.isPresent() && !READABLE_FORMATS.contains(format.get())) {
            throw new Refusal("The state folder " + folder + " has format " + format.get()
                    + ", and this Retcon reads formats up to " + FORMAT
                    + ". Use the release that wrote it, or a newer one.");
        }
        return format;
    }

    /** The name alone is stored, so that a job file and its folder can move together. */
    private static Optional<Path> owner(Job job) {
        String file = job.stateOwner();
        return file == null
                ? Optional.empty()
                : StateFiles.read(Path.of(job.stateDir(), OWNER_FILE))
                        .map(Path.of(file)::resolveSibling)
                        .filter(Files::exists);
    }

    private static void makePrivate(Job job, Path folder) {
        try {
            if (PRIVATE.containsAll(Files.getPosixFilePermissions(folder))) {
                return;
            }
            // A state_dir can name a folder such as /srv, which Retcon must not take from everyone else.
            if (job.stateOwner() == null
                    && !StateFiles.children(folder).stream().allMatch(entry -> OWN_ENTRY
                            .matcher(entry.getFileName().toString())
                            .matches())) {
                throw new Refusal(
                        "Other users can open the state folder " + folder
                                + ", which also holds files that are not Retcon's. Close it with `chmod 700`, or set state_dir to a folder of its own.");
            }
            Files.setPosixFilePermissions(folder, PRIVATE);
        } catch (IOException e) {
            throw new Refusal("Cannot close the state folder " + folder + " to other users (" + e.getMessage()
                    + "). Set state_dir to a folder that you own, such as a new one inside it.");
        }
    }

    private static String announcement(Path folder) {
        Path parent = folder.getParent();
        List<String> others = (parent != null && Files.isReadable(parent)
                        ? StateFiles.children(parent)
                        : List.<Path>of())
                .stream()
                        .filter(other -> !other.equals(folder) && Files.exists(other.resolve(FORMAT_FILE)))
                        .map(other -> other.getFileName().toString())
                        .sorted()
                        .toList();
        return "Made the new state folder " + folder + ", so this job starts with no state."
                + (others.isEmpty()
                        ? ""
                        : " Beside it: " + String.join(", ", others)
                                + ". If one of them is this job's, put back its name or set state_dir.");
    }
}
