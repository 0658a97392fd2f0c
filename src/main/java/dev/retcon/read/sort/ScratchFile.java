package dev.retcon.read.sort;

import dev.retcon.engine.model.Refusal;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** A temporary file for rows. It is unlinked as soon as it is open, so that not even a killed command leaves rows behind. */
public final class ScratchFile {
    private ScratchFile() {}

    public static FileChannel open() throws IOException {
        return FileChannel.open(
                Files.createTempFile("retcon-rows", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    public static Refusal unusable(IOException cause) {
        return new Refusal("Cannot keep rows in a temporary file in " + System.getProperty("java.io.tmpdir") + " ("
                + cause.getMessage() + "). Make room on that disk, or name another folder with"
                + " RETCON_JAVA_OPTS=-Djava.io.tmpdir=FOLDER.");
    }
}
