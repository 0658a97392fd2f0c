package dev.retcon.bench.check;

/**
 * A table's rows, in no order.
 *
 * @param hash the exclusive or of each row's {@link RowHash}
 */
public record Digest(long rows, long hash) {
    Digest and(Digest other) {
        return new Digest(rows + other.rows, hash ^ other.hash);
    }
}
