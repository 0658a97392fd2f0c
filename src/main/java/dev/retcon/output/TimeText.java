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
    private TimeText() {}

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
