package dev.retcon.engine.timeline.prune;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import java.io.Serializable;

/**
 * How far a table has been pruned. Both components only ever rise, and their names are stored.
 *
 * @param time the versions that ended by then are gone
 * @param arrivedBy when the last prune was given. A change that arrived later stays whole, however old it is
 */
public record Horizon(long time, long arrivedBy) implements Serializable {
    public static final Horizon NONE = new Horizon(Long.MIN_VALUE, Long.MIN_VALUE);

    public Horizon and(Horizon other) {
        return other.time <= time && other.arrivedBy <= arrivedBy
                ? this
                : new Horizon(Math.max(time, other.time), Math.max(arrivedBy, other.arrivedBy));
    }

    /** Whether a change of this time and place is compacted, and so can no longer be undone. */
    public boolean compacts(long changeTime, LogPlace place) {
        return changeTime <= time && place.arrival() <= arrivedBy;
    }

    public boolean compacts(Change change) {
        return compacts(change.position().time(), change.position().place());
    }
}
