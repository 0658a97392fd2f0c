package dev.retcon.input.files;

import dev.retcon.engine.model.Reason;

/** A row of a CSV file cannot become a record. */
final class BadRow extends Exception {
    private static final long serialVersionUID = 1L;

    private final Reason reason;

    BadRow(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    Reason reason() {
        return reason;
    }
}
