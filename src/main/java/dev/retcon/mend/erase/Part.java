package dev.retcon.mend.erase;

import org.jspecify.annotations.Nullable;

/**
 * Where an element lies in its record. Tables that differ in {@code row} number the elements differently, and agree on this.
 *
 * @param message its place in a record that is an array; otherwise 0
 * @param member the input's {@code row}, or the list in a format's batch; null where the element is the whole message
 * @param row its place in that member, if that is an array; otherwise 0
 */
public record Part(int message, @Nullable String member, int row) {
    /** Only two rows of one member are known to have nothing but their envelope in common. */
    public boolean overlaps(Part other) {
        return message == other.message && (member == null || !member.equals(other.member) || row == other.row);
    }
}
