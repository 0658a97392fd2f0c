package dev.retcon.read;

/** What is listed. */
public enum View {
    HISTORY,
    CURRENT,
    /** The retract log. */
    CHANGES,
    /** What has been changed about the past since some time. */
    RESTATED,
    REJECTED,
    /** One key's changes, and what came of them. */
    EXPLANATION
}
