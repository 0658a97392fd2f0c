package dev.retcon.cli.console;

/** The arguments of a command do not fit its job or its files. The message says what would. */
public final class WrongCall extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public WrongCall(String message) {
        super(message);
    }
}
