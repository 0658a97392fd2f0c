package dev.retcon.engine.model;

import java.util.List;

/**
 * A change's place in the order of its key's changes.
 *
 * @param time the step that it belongs to, in the unit of the table's {@link TimeType}
 * @param nanos what is finer than {@code time}: nanoseconds past the microsecond, or for a date past that day's
 *     midnight in UTC (so it may be negative, and inputs in several zones compare by instant); 0 for a number
 */
public record Position(long time, long nanos, List<Ordinal> sequence, LogPlace place) implements Comparable<Position> {
    /** As {@code nanos}: ahead of every other change of that time. It is where an imported row's end goes. */
    public static final long AHEAD = Long.MIN_VALUE;

    @Override
    public int compareTo(Position other) {
        int order = compareInSource(other);
        return order != 0 ? order : place.compareTo(other.place);
    }

    /** Whether only their places in the log tell the two apart. */
    public boolean ties(Position other) {
        return compareInSource(other) == 0;
    }

    public Moment moment() {
        return new Moment(time, nanos);
    }

    public int compareSequences(Position other) {
        return compareSequences(sequence, other.sequence);
    }

    static int compareSequences(List<Ordinal> one, List<Ordinal> other) {
        int order = 0;
        int fields = Math.max(one.size(), other.size());
        for (int i = 0; order == 0 && i < fields; i++) {
            order = ordinal(one, i).compareTo(ordinal(other, i));
        }
        return order;
    }

    private int compareInSource(Position other) {
        if (time != other.time) {
            return Long.compare(time, other.time);
        }
        return nanos != other.nanos ? Long.compare(nanos, other.nanos) : compareSequences(other);
    }

    private static Ordinal ordinal(List<Ordinal> sequence, int index) {
        return index < sequence.size() ? sequence.get(index) : Ordinal.MISSING;
    }
}
