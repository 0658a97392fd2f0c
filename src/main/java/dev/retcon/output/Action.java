package dev.retcon.output;

/** What a record of a retract log does: its {@code _action}. */
public enum Action {
    INSERT,
    DELETE,
    ERASE,
    PRUNE
}
