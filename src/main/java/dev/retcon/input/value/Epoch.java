package dev.retcon.input.value;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import dev.retcon.engine.text.ByteBuilder;
import dev.retcon.engine.text.TimeSpelling;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Numbers as times, and times as rows spell them. */
public final class Epoch {
    private static final long FIRST_SECOND = startOfYear(1);
    private static final long END_SECOND = startOfYear(10_000);

    // In this span a number's size gives its unit, since its ends are less than a factor of 1,000 apart.
    private static final long FIRST_GUESSED = startOfYear(1974);
    private static final long LAST_GUESSED = startOfYear(2200);
    private static final List<TimeUnit> UNITS =
            List.of(TimeUnit.MILLISECONDS, TimeUnit.SECONDS, TimeUnit.MICROSECONDS, TimeUnit.NANOSECONDS);

    private Epoch() {}

    private static long startOfYear(int year) {
        return LocalDate.of(year, 1, 1).toEpochSecond(LocalTime.MIDNIGHT, ZoneOffset.UTC);
    }

    /** Whether it lies in the years 1 to 9999, which are all that a row can spell. */
    public static boolean isWritable(Instant instant) {
        return isWritable(instant.getEpochSecond());
    }

    public static boolean isWritable(long second) {
        return second >= FIRST_SECOND && second < END_SECOND;
    }

    /** Null where the result is not writable. */
    public static @Nullable Instant instant(Leaf number, TimeUnit unit) {
        long perSecond = unit.convert(1, TimeUnit.SECONDS);
        long count = number.smallWhole();
        if (count != Leaf.NOT_SMALL) {
            long second = count / perSecond;
            return isWritable(second) ? Instant.ofEpochSecond(second, unit.toNanos(count % perSecond)) : null;
        }
        BigDecimal seconds = new BigDecimal(number.text()).divide(BigDecimal.valueOf(perSecond));
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        if (whole.toBigInteger().bitLength() >= Long.SIZE || !isWritable(whole.longValue())) {
            return null;
        }
        return Instant.ofEpochSecond(
                whole.longValue(), seconds.subtract(whole).movePointRight(9).longValue());
    }

    /** Takes the one unit that gives a time between 1974 and 2200; null if there is none. */
    public static @Nullable Instant bySize(Leaf number) {
        for (TimeUnit unit : UNITS) {
            Instant instant = instant(number, unit);
            if (instant != null
                    && instant.getEpochSecond() >= FIRST_GUESSED
                    && instant.getEpochSecond() <= LAST_GUESSED) {
                return instant;
            }
        }
        return number.smallWhole() == 0 ? Instant.EPOCH : null;
    }

    /** As {@code 2025-03-26T12:31:45.822000Z}. The instant must be writable. */
    public static Leaf spell(Instant instant) {
        long micros = Moment.of(instant, TimeType.TIMESTAMP, ZoneOffset.UTC).time();
        return new Leaf(Literal.ofJson(TimeSpelling.addTimestamp(new ByteBuilder(TimeSpelling.TIMESTAMP_BYTES), micros)
                .toBytes()));
    }

    /** As {@code 2025-03-26}. */
    public static Leaf spell(LocalDate day) {
        return new Leaf(
                Literal.ofJson(TimeSpelling.addDate(new ByteBuilder(TimeSpelling.TIMESTAMP_BYTES), day.toEpochDay())
                        .toBytes()));
    }
}
