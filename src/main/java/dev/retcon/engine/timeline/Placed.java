package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The changes of one log that a batch has placed so far, for {@link LogOrder}. It is a segment tree over the moments
 * that they can take, in which each node knows the lowest sequence below it.
 */
final class Placed {
    private final List<Moment> moments;

    /** Node n has the children 2n and 2n + 1. The leaves start at {@link #leaves}. */
    private final @Nullable Position[] lowest;

    private final int leaves;

    Placed(List<Moment> possible) {
        moments = possible.stream().sorted().distinct().toList();
        leaves = Integer.highestOneBit(2 * moments.size() - 1);
        lowest = new Position[2 * leaves];
    }

    /** Puts a change at the latest moment up to the limit that holds a lower sequence, but no earlier than given. */
    Moment place(Position change, Moment earliest, Moment limit) {
        int found = Collections.binarySearch(moments, limit);
        int end = found >= 0 ? found + 1 : -found - 1;
        int index = Math.max(Collections.binarySearch(moments, earliest), lastLower(change, end, 1, 0, leaves));
        for (int node = leaves + index; node > 0 && !holdsLower(node, change); node /= 2) {
            lowest[node] = change;
        }
        return moments.get(index);
    }

    /** The last index before the end that holds a lower sequence, below a node that spans so many; or -1. */
    private int lastLower(Position change, int end, int node, int first, int span) {
        if (first >= end || !holdsLower(node, change)) {
            return -1;
        }
        if (span == 1) {
            return first;
        }
        int right = lastLower(change, end, 2 * node + 1, first + span / 2, span / 2);
        return right >= 0 ? right : lastLower(change, end, 2 * node, first, span / 2);
    }

    private boolean holdsLower(int node, Position change) {
        Position held = lowest[node];
        return held != null && held.compareSequences(change) < 0;
    }
}
