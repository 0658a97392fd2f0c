package dev.retcon.engine.model;

/** What a table's times are. Each is held as one {@code long}. */
public enum TimeType {
    /** Microseconds since the epoch. */
    TIMESTAMP,
    /** Days since the epoch. */
    DATE,
    /** A whole number, such as a season or a revision. */
    NUMBER
}
