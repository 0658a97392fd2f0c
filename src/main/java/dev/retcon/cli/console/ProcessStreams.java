package dev.retcon.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Refusal;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** This process's own streams, in UTF-8 whatever the locale. */
public final class ProcessStreams {
    private ProcessStreams() {}

    /** Whoever read the results has had enough, as {@code head} does. */
    public static final class PipeClosed extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public static Terminal terminal() {
        PrintStream out = new PrintStream(new BufferedOutputStream(new StandardOutput(), 1 << 16), false, UTF_8);
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        return new Terminal(System.in, out, err, errorsGoToTerminal());
    }

    @SuppressWarnings("SystemConsoleNull")
    private static boolean errorsGoToTerminal() {
        if ("dumb".equals(System.getenv("TERM"))) {
            return false;
        }
        try {
            String device = Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException notLinux) {
            // Java 22 to 24 have a console even when the streams are redirected.
            int java = Runtime.version().feature();
            return (java < 22 || java > 24) && System.console() != null;
        }
    }

    /** A {@link PrintStream} swallows an {@link IOException}, so a full disk would look like success. */
    private static final class StandardOutput extends OutputStream {
        private final OutputStream out = new FileOutputStream(FileDescriptor.out);

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int length) {
            try {
                out.write(bytes, start, length);
            } catch (IOException e) {
                if (String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT).contains("pipe")) {
                    throw new PipeClosed();
                }
                throw new Refusal("Cannot write the results: " + e.getMessage() + ". They are incomplete.");
            }
        }
    }
}
