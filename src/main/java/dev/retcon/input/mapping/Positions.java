package dev.retcon.input.mapping;

import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Reason;
import dev.retcon.engine.model.TimeType;
import dev.retcon.input.value.BadRecord;
import dev.retcon.input.value.Epoch;
import dev.retcon.input.value.Node;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds a change's place in its key's order: its time, checked against the table's bounds, and its sequence. */
final class Positions {
    private static final long DAY_SECONDS = 86_400;
    private static final String PAST_ALL_TIMES =
            "which until_plus moves past the last time that there is; set open_end if it marks a row that is still open";

    private final TimeType type;
    private final @Nullable Long openEnd;
    private final @Nullable Duration maxFuture;
    private final String futureAdvice;
    private final Times times;
    private final Input.Span untilPlus;

    Positions(Table table, Input input, Times times) {
        this.type = table.timeType();
        this.openEnd = table.openEnd();
        this.maxFuture = input.maxFuture();
        this.futureAdvice = input.future() == Input.Future.WAIT || input.rows() == Input.Rows.EXTRACT
                ? "raise max_future, or set it to none, if that is meant"
                : "set future: wait to count it when its time comes, or raise max_future to count it now";
        this.times = times;
        this.untilPlus = Objects.requireNonNullElse(input.untilPlus(), new Input.Span(Duration.ZERO, 0));
    }

    /** @param recordTime the Kafka timestamp, which is negative if the record has none */
    Position start(@Nullable Node node, String field, long recordTime, List<Ordinal> sequence, LogPlace place) {
        if (node == null || Node.isBlank(node)) {
            throw BadRecord.inField(
                    Reason.MISSING_TIME, field, node, "so the change has no time; check the input's time setting");
        }
        if (type == TimeType.NUMBER) {
            return new Position(beforeOpenEnd(Times.whole(node, field), node, field), 0, sequence, place);
        }
        Instant instant = times.instant(node, field, Reason.BAD_TIME);
        Moment moment = moment(instant, node, field);
        beforeOpenEnd(moment.time(), node, field);
        checkFuture(instant, recordTime, node, field);
        return new Position(moment.time(), moment.nanos(), sequence, place);
    }

    /** Where an imported row ends; null if it is still open. */
    @Nullable
    Position end(@Nullable Node node, String field, long recordTime, Position start) {
        if (node == null || Node.isBlank(node) || ColumnValues.spellsNull(node)) {
            return null;
        }
        Instant instant = type == TimeType.NUMBER ? null : times.instant(node, field, Reason.BAD_TIME);
        long time = instant == null
                ? Times.whole(node, field)
                : moment(instant, node, field).time();
        if (isOpenEnd(time, instant)) {
            return null;
        }
        if (instant == null) {
            time = plusNumber(time, node, field);
        } else if (!untilPlus.duration().isZero()) {
            instant = plusDuration(instant, node, field);
            time = moment(instant, node, field).time();
        }
        if (isOpenEnd(time, instant)) {
            return null;
        }
        if (beforeOpenEnd(time, node, field) < start.time()) {
            throw BadRecord.inField(Reason.BAD_TIME, field, node, "so the row ends before it starts; check until");
        }
        if (instant != null && isTooFarAhead(instant, recordTime)) {
            throw BadRecord.inField(
                    Reason.BAD_TIME,
                    field,
                    node,
                    "which is further ahead than max_future allows; set open_end if it marks a row that is still open, or else "
                            + futureAdvice);
        }
        return new Position(time, Position.AHEAD, List.of(), start.place());
    }

    private boolean isOpenEnd(long time, @Nullable Instant instant) {
        return openEnd != null && (time == openEnd || (instant != null && wallClock(instant) == openEnd));
    }

    private long plusNumber(long end, Node node, String field) {
        if (end > Long.MAX_VALUE - untilPlus.number()) {
            throw BadRecord.inField(Reason.BAD_TIME, field, node, PAST_ALL_TIMES);
        }
        return end + untilPlus.number();
    }

    /** Days are those of the calendar, so that a last day ends at midnight also when the clocks change. */
    private Instant plusDuration(Instant end, Node node, String field) {
        long days = untilPlus.duration().toDays();
        Instant later = end.atZone(times.zone())
                .plusDays(days)
                .toInstant()
                .plus(untilPlus.duration().minusDays(days));
        if (!Epoch.isWritable(later)) {
            throw BadRecord.inField(Reason.BAD_TIME, field, node, PAST_ALL_TIMES);
        }
        return later;
    }

    private Moment moment(Instant instant, Node node, String field) {
        Moment moment = Moment.of(instant, type, times.zone());
        if (type == TimeType.DATE && !Epoch.isWritable(moment.time() * DAY_SECONDS)) {
            throw BadRecord.inField(Reason.BAD_TIME, field, node, "which is outside the years 1 to 9999 in time_zone");
        }
        return moment;
    }

    /** An end of 9999-12-31 means "open" in whatever zone the input is read. */
    private long wallClock(Instant instant) {
        Instant shown = type == TimeType.DATE
                ? instant
                : LocalDateTime.ofInstant(instant, times.zone()).toInstant(ZoneOffset.UTC);
        return Moment.of(shown, type, ZoneOffset.UTC).time();
    }

    private long beforeOpenEnd(long time, Node node, String field) {
        if (openEnd != null && time >= openEnd) {
            throw BadRecord.inField(Reason.BAD_TIME, field, node, "which is not before the table's open_end");
        }
        return time;
    }

    private void checkFuture(Instant instant, long recordTime, Node node, String field) {
        if (isTooFarAhead(instant, recordTime)) {
            throw BadRecord.inField(
                    Reason.BAD_TIME,
                    field,
                    node,
                    "which is too far past the record's own timestamp of " + Instant.ofEpochMilli(recordTime) + "; "
                            + futureAdvice);
        }
    }

    private boolean isTooFarAhead(Instant instant, long recordTime) {
        if (maxFuture == null || recordTime < 0 || instant.toEpochMilli() < recordTime) {
            return false;
        }
        Duration ahead = Duration.ofSeconds(instant.getEpochSecond(), instant.getNano());
        return ahead.minusMillis(recordTime).compareTo(maxFuture) > 0;
    }
}
