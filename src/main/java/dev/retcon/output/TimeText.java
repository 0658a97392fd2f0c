package dev.retcon.output;

import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Times as rows spell them. */
public final class TimeText {
    private final TimeType type;
    private final JsonBuffer buffer = new JsonBuffer();
    private Spelled last;
    private Spelled beforeLast;

    private record Spelled(long time, byte[] json) {}

    /** Remembers the last two times, since a version starts where the one before it ends, and its key and id repeat that. */
    TimeText(TimeType type) {
        this.type = type;
        last = spell(0);
        beforeLast = last;
    }

    /** The bytes themselves, not a copy: read them only. */
    byte[] json(long time) {
        if (time == beforeLast.time) {
            return beforeLast.json;
        }
        if (time != last.time) {
            beforeLast = last;
            last = spell(time);
        }
        return last.json;
    }

    private Spelled spell(long time) {
        return new Spelled(time, buffer.cutTo(0).addTime(type, time).toBytes());
    }

    public static Literal of(TimeType type, long time) {
        return Literal.ofJson(new JsonBuffer().addTime(type, time).toBytes());
    }

    /** The reverse of {@link #of}; null for any other value. */
    public static @Nullable Long read(TimeType type, Literal time) {
        try {
            return switch (type) {
                case NUMBER -> Long.parseLong(time.text());
                case DATE -> LocalDate.parse(time.text()).toEpochDay();
                case TIMESTAMP ->
                    Moment.of(Instant.parse(time.text()), type, ZoneOffset.UTC).time();
            };
        } catch (NumberFormatException | DateTimeException notWrittenByRetcon) {
            return null;
        }
    }
}
