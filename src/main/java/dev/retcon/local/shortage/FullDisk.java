package dev.retcon.local.shortage;

import dev.retcon.engine.model.Refusal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.utils.Exit;
import org.jspecify.annotations.Nullable;

/**
 * Tells the user when the state folder's disk is full, because few errors say so: Kafka halts the process without a word,
 * and a command that shares that broker only finds it gone.
 */
public final class FullDisk {
    /** With less free space than this, the disk is a likely cause of a failure. */
    private static final long LITTLE_BYTES = 32 << 20;

    /** With less than this, a broker would fail while it sets up or recovers its files. */
    private static final long BROKER_BYTES = 4 << 20;

    private static volatile @Nullable Path watched;

    private FullDisk() {}

    /** Notes the state folder that this process works in. */
    public static void watch(Path folder) {
        watched = folder;
    }

    /** What to tell the user after any failure, if that folder's disk is about full. */
    public static Optional<String> hint() {
        return Optional.ofNullable(watched).flatMap(folder -> shortage(folder, LITTLE_BYTES));
    }

    /** Refuses to start the embedded broker without room, and prints the cause if the broker later halts the process. */
    public static void guardBroker(Path folder, String logFile, Consumer<String> lastWords) {
        shortage(folder, BROKER_BYTES).ifPresent(message -> {
            throw new Refusal(message);
        });
        Exit.Procedure halt = (code, message) -> {
            try {
                lastWords.accept("The embedded broker had to stop. "
                        + shortage(folder, LITTLE_BYTES)
                                .orElse("Check the disk of " + folder + ". The details are in " + logFile));
            } finally {
                Runtime.getRuntime().halt(1);
            }
        };
        Exit.setHaltProcedure(halt);
        Exit.setExitProcedure(halt);
    }

    private static Optional<String> shortage(Path folder, long neededBytes) {
        long free = folder.toFile().getUsableSpace();
        return free >= neededBytes || !Files.exists(folder)
                ? Optional.empty()
                : Optional.of("The disk of " + folder + " is full, with " + (free >> 10)
                        + " KiB left. Make room on it, and run the command again: nothing that was committed is lost.");
    }
}
