package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Position;

/**
 * How far a key has been erased.
 *
 * @param micros within the day, for a table of dates; otherwise 0
 */
public record Erasure(long time, long micros) {
    public static Erasure through(Position position) {
        return new Erasure(position.time(), Math.floorDiv(position.nanos(), 1000));
    }

    /** The last moment that it covers. */
    public Moment moment() {
        return new Moment(time, micros * 1000);
    }

    /** A change that erases just as far. */
    public Change change() {
        return Change.erase(moment(), LogPlace.UNSTAMPED);
    }

    public boolean covers(Position position) {
        return position.time() == time ? through(position).micros <= micros : position.time() < time;
    }
}
