package dev.retcon.bench;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.concurrent.Callable;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/** A Java Flight Recorder file of what is on the clock and nothing else. */
public final class Profile {
    public static final Profile NONE = new Profile(null);

    private final @Nullable Path file;

    private Profile(@Nullable Path file) {
        this.file = file;
    }

    static Profile into(Path file) throws IOException {
        return new Profile(Files.write(file, new byte[0]));
    }

    public <T> T of(Callable<T> work) throws Exception {
        if (file == null) {
            return work.call();
        }
        try (Recording recording = start()) {
            T result = work.call();
            recording.stop();
            // A recording is a row of whole chunks, so several can follow each other in one file.
            try (InputStream chunks = recording.getStream(null, null);
                    var out = Files.newOutputStream(file, APPEND)) {
                chunks.transferTo(out);
            }
            return result;
        }
    }

    private static Recording start() throws IOException, ParseException {
        Recording recording = new Recording(Configuration.getConfiguration("profile"));
        recording.start();
        return recording;
    }
}
