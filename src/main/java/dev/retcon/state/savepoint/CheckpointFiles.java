package dev.retcon.state.savepoint;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.retcon.engine.model.Refusal;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.filesystem.RelativeFileStateHandle;

/**
 * The shared files of an incremental checkpoint on a local disk. These are all of RocksDB's files, also those that Flink
 * calls private, and they lie in {@code ROOT/RUN/shared/} of this run or an earlier one. The metadata names them by
 * absolute path, while it names the checkpoint's other files relative to its own folder.
 */
public final class CheckpointFiles {
    private static final int DEPTH_OF_SHARED_FILES = 3;

    private final Path root;
    private final Path checkpoint;
    private final Path metadata;

    public CheckpointFiles(Path root, Path checkpoint) {
        this.root = root;
        this.checkpoint = checkpoint;
        this.metadata = checkpoint.resolve(SavepointFolder.METADATA);
    }

    /** Where the files are under the present root. */
    public Set<Path> shared() {
        return named().stream().map(this::here).collect(Collectors.toSet());
    }

    /**
     * Points the metadata at the shared files of this folder, if it was written elsewhere. Otherwise a folder that was
     * moved could not be restored, and a run on a copy would delete the original's files.
     */
    public void followMove() throws IOException {
        List<org.apache.flink.core.fs.Path> moved = named().stream()
                .filter(name -> !Path.of(name.getPath()).equals(here(name)))
                .toList();
        if (moved.isEmpty()) {
            return;
        }
        // The metadata has no offsets and no checksum, so a path can be replaced by one of another length.
        // ISO 8859-1 maps each byte to one character, and so leaves all other bytes as they are.
        String bytes = Files.readString(metadata, ISO_8859_1);
        for (org.apache.flink.core.fs.Path name : moved) {
            bytes = bytes.replace(
                    asWritten(name),
                    asWritten(new org.apache.flink.core.fs.Path(here(name).toUri())));
        }
        Path draft = Files.writeString(checkpoint.resolve("draft"), bytes, ISO_8859_1);
        Files.move(draft, metadata, StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * Makes the same checkpoint under another root, out of hard links, and returns its folder.
     *
     * @throws IOException also if Flink deletes the checkpoint meanwhile
     */
    public Path linkInto(Path otherRoot) throws IOException {
        CheckpointFiles copy = new CheckpointFiles(otherRoot, otherRoot.resolve(root.relativize(checkpoint)));
        try (Stream<Path> own = Files.list(checkpoint)) {
            for (Path file : own.filter(file -> !file.equals(metadata)).toList()) {
                link(file, otherRoot);
            }
        }
        // Flink deletes the metadata first. So if that is still there, no file was missing from the list.
        link(metadata, otherRoot);
        for (Path file : copy.shared()) {
            link(root.resolve(otherRoot.relativize(file)), otherRoot);
        }
        copy.followMove();
        return copy.checkpoint;
    }

    private void link(Path file, Path otherRoot) throws IOException {
        Path link = otherRoot.resolve(root.relativize(file));
        Files.createDirectories(link.getParent());
        Files.createLink(link, file);
    }

    private Path here(org.apache.flink.core.fs.Path name) {
        Path path = Path.of(name.getPath());
        return root.resolve(path.subpath(path.getNameCount() - DEPTH_OF_SHARED_FILES, path.getNameCount()));
    }

    private List<org.apache.flink.core.fs.Path> named() {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(metadata)))) {
            return Checkpoints.loadCheckpointMetadata(in, getClass().getClassLoader(), checkpoint.toString())
                    .getOperatorStates()
                    .stream()
                    .flatMap(operator -> SavedOperators.keyedState(operator).stream())
                    .filter(IncrementalRemoteKeyedStateHandle.class::isInstance)
                    .flatMap(state -> ((IncrementalRemoteKeyedStateHandle) state).streamSubHandles())
                    .filter(file -> !(file instanceof RelativeFileStateHandle))
                    .flatMap(file -> file.maybeGetPath().stream())
                    .toList();
        } catch (IOException | IllegalArgumentException e) {
            throw new Refusal("The checkpoint " + checkpoint + " cannot be read (" + e + "). Put back a copy of the"
                    + " state folder, or start with --from SAVEPOINT.");
        }
    }

    private static String asWritten(org.apache.flink.core.fs.Path path) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new DataOutputStream(bytes).writeUTF(path.toString());
        return bytes.toString(ISO_8859_1);
    }
}
