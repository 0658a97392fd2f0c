package dev.retcon.local;

import dev.retcon.engine.model.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads and writes the small files of a state folder. A fault of the disk becomes a {@link Refusal}. */
final class StateFiles {
    private StateFiles() {}

    static Optional<String> read(Path file) {
        try {
            return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    /** Writes atomically, because a kill or a power cut can come at any point. Only its owner may read the file. */
    static void write(Path file, String line) {
        try {
            Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), "draft", null);
            Files.move(
                    Files.writeString(draft, line + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC),
                    file,
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    static void delete(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    static List<Path> children(Path parent) {
        if (!Files.isDirectory(parent)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(parent)) {
            return children.toList();
        } catch (IOException e) {
            throw unusable(parent, e);
        }
    }

    static Refusal unusable(Path path, IOException cause) {
        return new Refusal("Cannot use " + path + " (" + cause.getClass().getSimpleName() + ": " + cause.getMessage()
                + "). The job's state_dir must be a folder that you may write to, on a disk with room.");
    }
}
