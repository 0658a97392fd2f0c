package dev.retcon.engine.model;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the erases of one key have said. Each component only ever rises, so erases add up to the same in any order, and
 * one that comes again changes nothing. The names of the components are stored in the orders topic.
 *
 * <p>An erase <em>takes</em> every change up to its time. One that a command gave without a time also takes all that had
 * arrived by then, and <em>bars</em> later rows of extracts that are not newer than what it took. A block takes all that
 * comes. The times of arrivals and commands are epoch milliseconds, and {@link #NEVER} stands for none.
 *
 * @param time up to and including which every change is taken
 * @param micros within that day, for a table of dates; otherwise 0
 * @param arrivedBy every change that had arrived by then is taken, whatever its time
 * @param newest the latest moment among the erase and the changes that it took for their arrival
 * @param barredAt when the last command without a time was given
 * @param blockedAt when the last block was given
 * @param liftedAt when the bar and the block were last lifted
 * @param timeless whether the table's times are numbers, which have no present. Its time then rises with {@code newest}
 */
public record Erasure(
        long time,
        long micros,
        long arrivedBy,
        Moment newest,
        long barredAt,
        long blockedAt,
        long liftedAt,
        boolean timeless)
        implements Change.Detail, Serializable {
    public static final long NEVER = Long.MIN_VALUE;

    private static final Moment NO_MOMENT = new Moment(NEVER, 0);

    /** The erasure of a key that has never been erased. */
    public static final Erasure NONE = upTo(NO_MOMENT);

    public static Erasure upTo(Moment last) {
        return new Erasure(
                last.time(), Math.floorDiv(last.nanos(), 1000), NEVER, NO_MOMENT, NEVER, NEVER, NEVER, false);
    }

    /**
     * The erasure of an {@code erase} command that names no time.
     *
     * @param present null in a table of numbers
     */
    public static Erasure ofAll(@Nullable Moment present, long at, boolean blocks) {
        Erasure byTime = present == null ? NONE : upTo(present);
        return new Erasure(
                byTime.time,
                byTime.micros,
                at,
                present == null ? NO_MOMENT : present,
                at,
                blocks ? at : NEVER,
                NEVER,
                present == null);
    }

    /** What a change of the kind {@code ERASE} says. */
    public static Erasure of(Change erase) {
        return erase.detail() instanceof Erasure whole
                ? whole
                : upTo(erase.position().moment());
    }

    /** The erasure that lifts this bar or block when it is added. All that a block has kept out stays out. */
    public Erasure lifting(long at) {
        return new Erasure(NEVER, 0, blocks() ? at : NEVER, NO_MOMENT, NEVER, NEVER, at, false);
    }

    /**
     * What it says of arrivals, bars and blocks, for a table with other times.
     *
     * @param present that table's moment for {@link #barredAt}; null in a table of numbers
     */
    public Erasure retimed(@Nullable Moment present) {
        return ofAll(present, barredAt, false)
                .and(new Erasure(NEVER, 0, arrivedBy, NO_MOMENT, barredAt, blockedAt, liftedAt, false));
    }

    public Erasure and(Erasure other) {
        Erasure later = other.moment().isAfter(moment()) ? other : this;
        return new Erasure(
                later.time,
                later.micros,
                Math.max(arrivedBy, other.arrivedBy),
                other.newest.isAfter(newest) ? other.newest : newest,
                Math.max(barredAt, other.barredAt),
                Math.max(blockedAt, other.blockedAt),
                Math.max(liftedAt, other.liftedAt),
                timeless || other.timeless);
    }

    /** The erasure with the erases among these changes. */
    public Erasure withErasesIn(List<Change> batch) {
        Erasure all = this;
        for (Change change : batch) {
            all = change.kind() == Change.Kind.ERASE ? all.and(of(change)) : all;
        }
        return all;
    }

    /** The erasure once it has met this change. Under a block, later changes count for this only where times are numbers. */
    public Erasure after(Change change) {
        Moment moment = change.position().moment();
        boolean raises = (change.holdsRow() || change.kind() == Change.Kind.DELETE)
                && moment.isAfter(newest)
                && (hasArrived(change.position()) || (timeless && blocks()));
        return raises
                ? new Erasure(
                        timeless ? Math.max(time, moment.time()) : time,
                        micros,
                        arrivedBy,
                        moment,
                        barredAt,
                        blockedAt,
                        liftedAt,
                        timeless)
                : this;
    }

    /** Whether consumers who know only of the other must hear of it. A command counts even if it reaches no further, since they may have copies of rows that were undone meanwhile. */
    public boolean isNewsAfter(Erasure known) {
        return moment().isAfter(known.moment()) || barredAt > known.barredAt;
    }

    /** The last moment up to which it takes every change. */
    public Moment moment() {
        return new Moment(time, micros * 1000);
    }

    /** An extract's row is barred unless its own time lies after this moment. */
    public Moment bar() {
        return newest.isAfter(moment()) ? newest : moment();
    }

    /** The latest time of any change that it has taken; {@link #NEVER} if that is not known. */
    public long reach() {
        return Math.max(time, newest.time());
    }

    public boolean blocks() {
        return blockedAt > liftedAt;
    }

    public boolean barsExtracts() {
        return barredAt > liftedAt;
    }

    /** Whether it says no more than its time. */
    public boolean saysOnlyTime() {
        return barredAt == NEVER && liftedAt == NEVER;
    }

    public boolean coversTime(Position position) {
        return position.time() == time ? Math.floorDiv(position.nanos(), 1000) <= micros : position.time() < time;
    }

    /** Whether it takes a change at this position, be that for its time, for its arrival or for a block. */
    public boolean covers(Position position) {
        return coversTime(position) || hasArrived(position) || blocks();
    }

    /** Whether the rows of extracts that arrived then must be newer than {@link #bar}. */
    public boolean barsRowsOf(long arrival) {
        return barsExtracts() || (barredAt != NEVER && arrival <= liftedAt);
    }

    /** A change that says all of this. No record has brought it, and like any erase it is never stored in a page. */
    public Change change(long arrival) {
        return changeAt(new LogPlace(new InputId("", 0), 0, 0, 0, arrival));
    }

    /** The same, as if this record had brought it. */
    public Change changeAt(LogPlace record) {
        return new Change(
                new Position(time, micros * 1000, List.of(), record), Change.Kind.ERASE, Patch.EMPTY, null, this, null);
    }

    private boolean hasArrived(Position position) {
        return position.place().arrival() <= arrivedBy;
    }
}
