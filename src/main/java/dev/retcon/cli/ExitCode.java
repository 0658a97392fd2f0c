package dev.retcon.cli;

/** How a command ends. */
final class ExitCode {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int WRONG_CALL = 2;
    static final int REJECTED = 3;

    private ExitCode() {}

    /** For work that a signal left unfinished, as a shell reports a process that the signal has killed. */
    static int stoppedBy(int signal) {
        return 128 + signal;
    }
}
