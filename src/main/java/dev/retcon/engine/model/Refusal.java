package dev.retcon.engine.model;

/**
 * Retcon will not go on, for a cause that its user can mend and a retry cannot. The message names the cause and the way
 * out, and is shown without a stack trace.
 */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
        super(message);
    }
}
