package dev.retcon.bench;

/**
 * A table's rows, in no order.
 *
 * @param hash the exclusive or of each row's {@link RowHash}
 */
record Digest(long rows, long hash) {}
