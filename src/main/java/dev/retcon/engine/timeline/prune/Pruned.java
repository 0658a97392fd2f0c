package dev.retcon.engine.timeline.prune;

import dev.retcon.engine.model.Opening;
import org.jspecify.annotations.Nullable;

/**
 * What prunes have done to one key. Compacted changes still give the right row at their end, but no longer tell when its
 * version began. So the version that is under way there has its opening pinned.
 *
 * @param through the time of the last compacted change
 * @param pin null if the key was gone at that time, or if nothing has been compacted away
 */
public record Pruned(
        Horizon horizon, long through, @Nullable Opening pin) {
    public static final Pruned NONE = new Pruned(Horizon.NONE, Long.MIN_VALUE, null);

    public Pruned to(Horizon later) {
        Horizon both = horizon.and(later);
        return both.equals(horizon) ? this : new Pruned(both, through, pin);
    }

    /** After an erase, a version must not claim to have begun in the time that is erased. */
    public Pruned erasedUpTo(long time) {
        return pin == null || pin.from() > time ? this : new Pruned(horizon, through, null);
    }

    /** The opening of a version, given the one that the stored changes show. */
    public Opening opening(Opening shown) {
        return pin != null && shown.from() <= through ? pin : shown;
    }

    /** Whether a walk that has settled this time may yet find the version of this start. */
    public boolean mayYetOpen(long start, long settled) {
        return pin != null && start == pin.from() && settled <= through;
    }
}
