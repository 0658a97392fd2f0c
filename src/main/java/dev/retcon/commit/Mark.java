package dev.retcon.commit;

/**
 * The proof of one transaction. It goes both into the transaction and into the checkpoint that commits it, so state and
 * outputs agree exactly when both have the same marks.
 */
public record Mark(long checkpoint, String token) {}
