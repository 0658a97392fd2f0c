package dev.retcon.bench;

/**
 * A table's rows, in no order.
 *
 * @param hash the exclusive or of each row's {@link RowHash}
 */
record Digest(long rows, long hash) {
    Digest and(Digest other) {
        return new Digest(rows + other.rows, hash ^ other.hash);
    }
}
