package dev.retcon.engine.model;

import java.util.Comparator;

/**
 * Where a change stands in the input topics, which decides when nothing else tells two changes apart.
 *
 * @param element the place in the record, if that is an array
 * @param arrival the record's Kafka timestamp, which tells it from one that had its offset in an earlier topic
 */
public record LogPlace(InputId input, int partition, long offset, int element, long arrival)
        implements Comparable<LogPlace> {
    /** The arrival of a record without a timestamp, and of all changes in state format 1. */
    public static final long UNSTAMPED = -1;

    /** The place of what no record has brought. Its empty topic sorts ahead of every real one. */
    public static final LogPlace NOWHERE = new LogPlace(new InputId("", 0), 0, 0, 0);

    /**
     * The bit that a partition's number gets when the job leaves its broker. No real partition has it, so such a place
     * matches no record of the next broker. It also comes ahead of them all, as its record did.
     */
    private static final int LEFT_BEHIND = 1 << 20;

    private static final Comparator<LogPlace> ORDER = Comparator.comparing(LogPlace::topic)
            .thenComparingInt(place -> place.partition ^ LEFT_BEHIND)
            .thenComparingLong(LogPlace::offset)
            .thenComparingInt(LogPlace::element)
            .thenComparingInt(place -> place.input.ordinal())
            .thenComparingLong(LogPlace::arrival);

    public LogPlace(InputId input, int partition, long offset, int element) {
        this(input, partition, offset, element, UNSTAMPED);
    }

    public String topic() {
        return input.topic();
    }

    public static int leftBehind(int partition) {
        return partition | LEFT_BEHIND;
    }

    /** The same place, once the job has moved to another broker. */
    public LogPlace leftBehind() {
        return new LogPlace(input, leftBehind(partition), offset, element, arrival);
    }

    public boolean isLeftBehind() {
        return (partition & LEFT_BEHIND) != 0;
    }

    /** As {@code topic/partition/offset}, on the broker that had the record. */
    public String spelled() {
        return topic() + "/" + (partition & ~LEFT_BEHIND) + "/" + offset;
    }

    /** Whether both came through one input and one partition, so that their offsets say which came first. */
    public boolean sharesLogWith(LogPlace other) {
        return partition == other.partition && input.equals(other.input);
    }

    @Override
    public int compareTo(LogPlace other) {
        return ORDER.compare(this, other);
    }
}
