package dev.retcon.sync;

/** What a round did to one table of the database. */
public record Synced(String table, long written, long deleted) {}
