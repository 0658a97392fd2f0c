package dev.retcon.bench.peer;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A key's changes as {@link StreamsProcessor} stores them, in the order of their arrival. Values are kept as the JSON
 * that the outputs need, and a row only points at them, so deriving a version neither parses nor copies a value.
 *
 * <pre>
 * change: time (8 bytes), length of its cells (4), cells
 * cell:   column (1), length of its value (2), value
 * </pre>
 */
final class StoredChanges {
    static final long OPEN = Long.MAX_VALUE;
    static final int CHANGE_HEADER = Long.BYTES + Integer.BYTES;
    static final int CELL_HEADER = 1 + Short.BYTES;

    private final byte[] bytes;
    private final ByteBuffer numbers;
    private final int columns;
    private final List<Integer> byTime = new ArrayList<>();
    private final int newest;

    /** @param row for each column, where its value starts among the bytes, or zero if it has none */
    record Version(long from, long to, int[] row) {}

    StoredChanges(byte[] bytes, int columns) {
        this.bytes = bytes;
        this.numbers = ByteBuffer.wrap(bytes);
        this.columns = columns;
        for (int change = 0; change < bytes.length; change = endOf(change)) {
            byTime.add(change);
        }
        newest = byTime.get(byTime.size() - 1);
        byTime.sort(Comparator.comparingLong(numbers::getLong));
    }

    byte[] bytes() {
        return bytes;
    }

    int lengthOf(int value) {
        return numbers.getChar(value - Short.BYTES);
    }

    /** From the version that the last change to arrive falls into. Earlier ones cannot differ. */
    List<Version> versions() {
        return derive(-1);
    }

    /** The same as if that change had not come. */
    List<Version> versionsWithoutNewest() {
        return derive(newest);
    }

    boolean sameRow(Version one, Version other) {
        for (int column = 0; column < columns; column++) {
            if (!sameValue(one.row()[column], other.row()[column])) {
                return false;
            }
        }
        return true;
    }

    private List<Version> derive(int leftOut) {
        List<Version> versions = new ArrayList<>();
        long newestTime = numbers.getLong(newest);
        int[] row = new int[columns];
        long from = OPEN;
        for (int change : byTime) {
            if (change == leftOut) {
                continue;
            }
            long time = numbers.getLong(change);
            int[] ended = time >= newestTime && from != OPEN ? row.clone() : null;
            if (apply(change, row) || from == OPEN) {
                if (ended != null) {
                    versions.add(new Version(from, time, ended));
                }
                from = time;
            }
        }
        if (from != OPEN) {
            versions.add(new Version(from, OPEN, row));
        }
        return versions;
    }

    /** Tells whether the row is now another. */
    private boolean apply(int change, int[] row) {
        boolean changed = false;
        int end = endOf(change);
        int cell = change + CHANGE_HEADER;
        while (cell < end) {
            int value = cell + CELL_HEADER;
            if (!sameValue(row[bytes[cell]], value)) {
                row[bytes[cell]] = value;
                changed = true;
            }
            cell = value + lengthOf(value);
        }
        return changed;
    }

    private boolean sameValue(int one, int other) {
        return one == other
                || (one != 0
                        && other != 0
                        && Arrays.equals(bytes, one, one + lengthOf(one), bytes, other, other + lengthOf(other)));
    }

    private int endOf(int change) {
        return change + CHANGE_HEADER + numbers.getInt(change + Long.BYTES);
    }
}
