package dev.retcon.engine.model;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;

/**
 * A time, down to the finest digit that its source gave.
 *
 * @param time the step that it belongs to, in the unit of the table's {@link TimeType}
 * @param nanos what is finer than {@code time}, as in {@link Position}
 */
public record Moment(long time, long nanos) implements Comparable<Moment>, Serializable {
    /**
     * The decimal places of {@code nanos} in {@link #number}. Two days of nanoseconds are then less than half a unit.
     */
    private static final int NANOS_SCALE = 15;

    private static final long DAY_SECONDS = 86_400;

    /** For a table of timestamps or dates. The zone says where a day starts. */
    public static Moment of(Instant instant, TimeType type, ZoneId zone) {
        if (type == TimeType.TIMESTAMP) {
            return new Moment(
                    instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1_000, instant.getNano() % 1_000);
        }
        long day = LocalDate.ofInstant(instant, zone).toEpochDay();
        return new Moment(day, (instant.getEpochSecond() - day * DAY_SECONDS) * 1_000_000_000 + instant.getNano());
    }

    /** In a table of dates, after every change of that day in any zone. */
    public static Moment endOfDay(long day) {
        return new Moment(day, 2 * DAY_SECONDS * 1_000_000_000);
    }

    /** The reverse of {@link #of}. */
    public Instant instant(TimeType type) {
        return Instant.EPOCH
                .plus(time, type == TimeType.TIMESTAMP ? ChronoUnit.MICROS : ChronoUnit.DAYS)
                .plusNanos(nanos);
    }

    /** As one number that sorts as moments do, for a sequence. {@link Position#AHEAD} must not reach into earlier times. */
    public BigDecimal number() {
        return BigDecimal.valueOf(time)
                .add(BigDecimal.valueOf(Math.max(nanos, -2 * DAY_SECONDS * 1_000_000_000), NANOS_SCALE));
    }

    public boolean isAfter(Moment other) {
        return compareTo(other) > 0;
    }

    @Override
    public int compareTo(Moment other) {
        return time != other.time ? Long.compare(time, other.time) : Long.compare(nanos, other.nanos);
    }
}
