package dev.retcon.engine.rules;

import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.TimeType;
import java.io.Serializable;
import java.time.Duration;
import java.time.ZoneId;

/** An input's {@code sequence_wins}: how far ahead in time its sequence may move a change. */
public record Reach(Duration duration, TimeType type, ZoneId zone) implements Serializable {
    /** The latest moment to which a change of this moment may move. */
    public Moment from(Moment own) {
        return Moment.of(own.instant(type).plus(duration), type, zone);
    }
}
