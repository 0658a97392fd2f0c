package dev.retcon.cli.console;

/** How a command ends. */
public final class ExitCode {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int WRONG_CALL = 2;
    public static final int REJECTED = 3;

    private ExitCode() {}

    /** For work that a signal left unfinished, as a shell reports a process that the signal has killed. */
    public static int stoppedBy(int signal) {
        return 128 + signal;
    }
}
