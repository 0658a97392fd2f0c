package dev.retcon.sync;

/** A topic cannot be copied as it is now, and may be once more has been written. */
final class NotReady extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotReady(String message) {
        super(message);
    }
}
