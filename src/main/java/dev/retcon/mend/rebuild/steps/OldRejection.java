package dev.retcon.mend.rebuild.steps;

/**
 * A record that the rejected topic had before the rebuild.
 *
 * @param hash of its value; empty if that was left out
 * @param ofRow whether it is about a row that grew too large, which reading the record again cannot tell
 */
record OldRejection(int partition, long offset, byte[] hash, boolean ofRow) {}
