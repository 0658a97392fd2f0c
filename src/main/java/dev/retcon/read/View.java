package dev.retcon.read;

/** What is listed. */
public enum View {
    HISTORY,
    CURRENT,
    /** The retract log. */
    CHANGES,
    REJECTED,
    /** One key's changes, and what came of them. */
    EXPLANATION
}
