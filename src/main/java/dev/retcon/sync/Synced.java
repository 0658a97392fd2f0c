package dev.retcon.sync;

/** What a round did to one table of the target. */
public record Synced(String table, long written, long deleted) {}
