package dev.retcon.config;

/** A job file cannot be used. The message lists every fault with its line, and holds no secret. */
public final class InvalidJobFile extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InvalidJobFile(String message) {
        super(message);
    }
}
