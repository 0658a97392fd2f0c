package dev.retcon.input.watch;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * When and how often a field has had a value.
 *
 * @param load the id of the load that brought the first value; null if a producer did
 */
public record FieldUse(
        Arrival first, Arrival last, long count, @Nullable String load) {
    /** A record's Kafka timestamp. Its offset orders the records of one millisecond. */
    public record Arrival(long at, long offset) implements Comparable<Arrival> {
        @Override
        public int compareTo(Arrival other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(offset, other.offset);
        }

        boolean isBefore(Arrival other) {
            return compareTo(other) < 0;
        }
    }

    /** When the first value came, to the second. */
    public Instant firstTime() {
        return Instant.ofEpochMilli(first.at).truncatedTo(ChronoUnit.SECONDS);
    }

    FieldUse plus(FieldUse other) {
        FieldUse earlier = other.first.isBefore(first) ? other : this;
        return new FieldUse(
                earlier.first, last.isBefore(other.last) ? other.last : last, count + other.count, earlier.load);
    }
}
