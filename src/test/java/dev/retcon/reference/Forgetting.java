package dev.retcon.reference;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.reference.Fact.Effect;
import dev.retcon.reference.Scale.Moment;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the commands without {@code --until} have said of one key, beyond the time up to which they erase. Times of arrivals and
 * commands are epoch milliseconds.
 *
 * @param tookAllUpTo when the last one took all that had arrived. The end of a block does that too
 * @param erased when the last of them was given. Like the other times, it is -1 if there was none
 * @param newest of the changes that they have taken
 */
record Forgetting(
        long tookAllUpTo,
        long erased,
        long blocked,
        long unblocked,
        @Nullable Moment newest) {
    static final Forgetting NONE = new Forgetting(-1, -1, -1, -1, null);

    private static final Set<Effect> ROWS = Set.of(Effect.PARTIAL, Effect.FULL, Effect.COLUMNS, Effect.RESTORE);

    Forgetting erasing(long now, boolean blocks) {
        return new Forgetting(now, now, blocks ? now : blocked, unblocked, newest);
    }

    Forgetting unblocking(long now) {
        return erased > unblocked
                ? new Forgetting(isBlocked() ? now : tookAllUpTo, erased, blocked, now, newest)
                : this;
    }

    Forgetting and(Forgetting other) {
        return new Forgetting(
                Math.max(tookAllUpTo, other.tookAllUpTo),
                Math.max(erased, other.erased),
                Math.max(blocked, other.blocked),
                Math.max(unblocked, other.unblocked),
                later(newest, other.newest));
    }

    /** Whether this table has ended a block or a bar that still holds in the other. */
    boolean lifts(Forgetting other) {
        return (other.erased > other.unblocked && unblocked > other.erased)
                || (other.isBlocked() && unblocked > other.blocked);
    }

    /** A block keeps later changes out without a word on their times, unless those are numbers, which have no present. */
    Forgetting having(List<Fact> facts, Scale scale) {
        Moment latest = newest;
        for (Fact fact : facts) {
            boolean taken = fact.record().timestamp() <= tookAllUpTo || (isBlocked() && scale == Scale.NUMBER);
            if (taken
                    && (ROWS.contains(fact.effect())
                            || fact.effect() == Effect.DELETE
                            || fact.effect() == Effect.MERGED)) {
                // The end of an imported row lies ahead of its time, but a number has nothing finer.
                latest = later(
                        latest, scale == Scale.NUMBER ? new Moment(fact.time().step(), Instant.EPOCH) : fact.time());
            }
        }
        return new Forgetting(tookAllUpTo, erased, blocked, unblocked, latest);
    }

    /** @param all the key's facts */
    boolean takes(Fact fact, List<Fact> all, Settings settings) {
        return erased >= 0
                && fact.effect() != Effect.ERASE
                && (isBlocked() || fact.record().timestamp() <= tookAllUpTo || isStaleRow(fact, all, settings));
    }

    /** Whether a row has come since the last command, and was kept out without a trace in the job's state. */
    boolean hasBarred(List<Fact> facts, Settings settings) {
        return erased >= 0
                && facts.stream()
                        .anyMatch(fact -> fact.record().timestamp() > tookAllUpTo && isStaleRow(fact, facts, settings));
    }

    /** A row of an extract counts only if its own time lies after the erases, and after every change that they took. */
    private boolean isStaleRow(Fact fact, List<Fact> all, Settings settings) {
        if (!ROWS.contains(fact.effect())
                || !fact.record().json().contains('"' + Event.TAKEN + "\":")
                || (unblocked > erased && fact.record().timestamp() > unblocked)) {
            return false;
        }
        JsonNode event = Json.parse(fact.record().json());
        JsonNode input = settings.inputOf(fact.record().topic());
        if (!input.has("time")) {
            return true;
        }
        Moment own = settings.scale()
                .read(
                        event.path(input.path("time").asText()),
                        ZoneId.of(input.path("time_zone").asText("UTC")));
        return (newest != null && !own.isAfter(newest))
                || all.stream().anyMatch(erase -> erase.effect() == Effect.ERASE && !own.isAfter(erase.time()));
    }

    private boolean isBlocked() {
        return blocked > unblocked;
    }

    private static @Nullable Moment later(@Nullable Moment one, @Nullable Moment other) {
        return one == null || (other != null && other.isAfter(one)) ? other : one;
    }
}
