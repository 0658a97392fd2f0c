package dev.retcon.cli.console;

import dev.retcon.cli.print.Escapes;
import dev.retcon.input.files.Remarks;
import java.io.InputStream;
import java.io.PrintStream;

/** A command's three streams. Results go to standard output; progress and messages go to standard error. */
public final class Terminal implements Remarks {
    private static final String CLEAR_LINE = "\r\033[K";

    private final InputStream in;
    private final PrintStream out;
    private final PrintStream err;
    private final boolean interactive;
    private boolean showsProgress;
    private boolean readerHasLeft;

    public Terminal(InputStream in, PrintStream out, PrintStream err, boolean interactive) {
        this.in = in;
        this.out = out;
        this.err = err;
        this.interactive = interactive;
    }

    public InputStream in() {
        return in;
    }

    /** For results that are escaped already. */
    public PrintStream out() {
        return out;
    }

    /** Whether a person is watching, so that a line may be redrawn. */
    public boolean isInteractive() {
        return interactive;
    }

    /**
     * Prints a result in words. Line breaks are kept, and other control characters are escaped. The command goes on if
     * nobody reads them any more, since its work and its exit code matter without them.
     */
    public synchronized void result(String text) {
        clearProgress();
        try {
            if (!readerHasLeft) {
                out.print(Escapes.lines(text) + "\n");
                out.flush();
            }
        } catch (ProcessStreams.PipeClosed e) {
            readerHasLeft = true;
        }
    }

    public synchronized void flush() {
        if (!readerHasLeft) {
            out.flush();
        }
    }

    /** For a process that is ending. It does not wait for a thread that a full pipe holds up in {@link #result}. */
    public void lastMessage(String text) {
        err.print((interactive ? CLEAR_LINE : "") + Escapes.lines(text) + "\n");
        err.flush();
    }

    /** Prints a message in the same way. */
    @Override
    public synchronized void message(String text) {
        clearProgress();
        err.print(Escapes.lines(text) + "\n");
        err.flush();
    }

    @Override
    public void warning(String text) {
        message("warning: " + Escapes.line(text));
    }

    /** Prints {@code FILE:LINE: REASON: message}, on one line whatever the parts hold. */
    @Override
    public void rejection(String file, long line, String reason, String message) {
        message(Escapes.line(file + ":" + line + ": " + reason + ": " + message));
    }

    /** Shows a line that the next one replaces, if a person is watching. */
    public synchronized void progress(String text) {
        if (interactive) {
            err.print(CLEAR_LINE + Escapes.line(text));
            err.flush();
            showsProgress = true;
        }
    }

    public synchronized void clearProgress() {
        if (showsProgress) {
            err.print(CLEAR_LINE);
            err.flush();
            showsProgress = false;
        }
    }
}
