package dev.retcon.engine.rules;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Ordinal;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.TimeType;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The settings of a table that decide where versions start and end.
 *
 * @param listed the columns of {@code track} or {@code track_except}
 * @param reaches of the inputs that have {@code sequence_wins}
 * @param partlyFed the inputs that have {@code include}
 * @param waits of the inputs that have {@code future: wait}
 */
public record Rules(
        Tracking tracking,
        Set<String> listed,
        NewVersion newVersion,
        ValidTo validTo,
        Map<InputId, Reach> reaches,
        Map<InputId, Wait> waits,
        Sources sources,
        KeepWhen keepWhen,
        Map<InputId, ExtractRows> extracts,
        Set<InputId> partlyFed,
        Extras extras)
        implements Serializable {
    public static final Rules DEFAULT = new Rules(
            Tracking.ALL_BUT_LISTED,
            Set.of(),
            NewVersion.ON_CHANGE,
            ValidTo.NEXT_START,
            Map.of(),
            Map.of(),
            Sources.ONE,
            KeepWhen.ALWAYS,
            Map.of(),
            Set.of(),
            Extras.NONE);

    /** Which columns open a version when they change. */
    public enum Tracking {
        ONLY_LISTED,
        ALL_BUT_LISTED
    }

    /** Which steps open a version. */
    public enum NewVersion {
        ON_CHANGE,
        ON_EVENT
    }

    /** What a version's {@code valid_to} says. */
    public enum ValidTo {
        NEXT_START,
        LAST_SEEN
    }

    /** Whether the rows of an input with {@code rows: extract} have a time of their own. */
    public enum ExtractRows {
        DATED,
        UNDATED
    }

    /** How an input's times are held against the clock. The zone says where a day starts. */
    public record Wait(TimeType type, ZoneId zone) implements Serializable {
        /** The first epoch millisecond that the moment is not after. */
        public long due(Moment moment) {
            boolean rowEnd = moment.nanos() == Position.AHEAD;
            Instant instant = rowEnd && type == TimeType.DATE
                    ? LocalDate.ofEpochDay(moment.time()).atStartOfDay(zone).toInstant()
                    : new Moment(moment.time(), rowEnd ? 0 : moment.nanos()).instant(type);
            return instant.plusNanos(999_999).toEpochMilli();
        }
    }

    public Rules {
        waits = Map.copyOf(waits);
        listed = Set.copyOf(listed);
        reaches = Map.copyOf(reaches);
    }

    public Rules with(Sources otherSources, Map<InputId, Wait> otherWaits) {
        return new Rules(
                tracking,
                listed,
                newVersion,
                validTo,
                reaches,
                otherWaits,
                otherSources,
                keepWhen,
                extracts,
                partlyFed,
                extras);
    }

    /** As they hold for one key, whose own values may fail {@code keep_when}. */
    public Rules of(Key key) {
        KeepWhen other = keepWhen.of(key);
        return other.equals(keepWhen)
                ? this
                : new Rules(
                        tracking,
                        listed,
                        newVersion,
                        validTo,
                        reaches,
                        waits,
                        sources,
                        other,
                        extracts,
                        partlyFed,
                        extras);
    }

    public Rules withVersionForEachStep() {
        return new Rules(
                tracking,
                listed,
                NewVersion.ON_EVENT,
                ValidTo.NEXT_START,
                reaches,
                waits,
                sources,
                keepWhen,
                extracts,
                partlyFed,
                Extras.NONE);
    }

    /** Whether the erasure keeps a change out of the table. It never takes an erase, and an end only for its time. */
    public boolean erases(Erasure erasure, Change change) {
        return switch (change.kind()) {
            case ERASE -> false;
            case END -> erasure.coversTime(change.position());
            default -> erasure.covers(change.position()) || bars(erasure, change);
        };
    }

    /** Whether the change is a row as it stood when its extract was taken, which keeps that extract from ending the key. */
    public boolean listsKey(Change change) {
        return change.detail() == Change.Restated.ROW
                || (change.kind() != Change.Kind.MERGE
                        && extracts.get(change.position().place().input()) == ExtractRows.UNDATED);
    }

    /** Whether the change is a row of an extract that merely still holds an erased key. */
    private boolean bars(Erasure erasure, Change change) {
        Position position = change.position();
        ExtractRows rows = extracts.get(position.place().input());
        if (rows == null
                || !change.holdsRow()
                || !erasure.barsRowsOf(position.place().arrival())) {
            return false;
        }
        BigDecimal own = change.detail() == Change.Restated.ROW
                ? ((Ordinal.Numeric) position.sequence().get(0)).value()
                : position.moment().number();
        return rows == ExtractRows.UNDATED || own.compareTo(erasure.bar().number()) <= 0;
    }

    public boolean tracksAll() {
        return tracking == Tracking.ALL_BUT_LISTED
                && listed.isEmpty()
                && extras.keepFirst().isEmpty();
    }

    /**
     * Whether two names differ only in case or surrounding spaces. It is stricter than {@link Names#alike}, and must
     * stay so, or versions that have been written would change.
     */
    public static boolean isSpelling(String listed, String column) {
        return listed.strip().equalsIgnoreCase(column.strip());
    }

    /** Whether a column is tracked, in a row that has no other of nearly its name. */
    public boolean tracks(String column) {
        return tracks(column, name -> false);
    }

    public boolean tracks(String column, Predicate<String> isColumn) {
        return isListed(listed, column, isColumn) == (tracking == Tracking.ONLY_LISTED)
                && !extras.keepsFirst(column, isColumn);
    }

    /** A listed name means the column of just that name or, if there is none, one that differs in case or spaces. */
    static boolean isListed(Set<String> names, String column, Predicate<String> isColumn) {
        return !names.isEmpty()
                && (names.contains(column)
                        || names.stream().anyMatch(name -> isSpelling(name, column) && !isColumn.test(name)));
    }
}
