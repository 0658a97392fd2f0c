package dev.retcon.engine.model;

import java.util.Locale;

/** Why a record is rejected. */
public enum Reason {
    MALFORMED,
    MISSING_KEY,
    MISSING_TIME,
    BAD_TIME,
    BAD_VALUE,
    RESERVED_NAME,
    UNSUPPORTED,
    OVER_LIMIT;

    /** The name in headers, metrics and messages. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
