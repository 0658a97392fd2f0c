package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.engine.timeline.report.Corrections;
import java.util.Objects;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the rows that differ, each with its cause. A batch has only a net effect, so the cause of a row is the last
 * of the batch that lies early enough to have made the difference.
 */
record Reporter(Corrections out, Outcome outcome, LongFunction<Cause> causeUpTo) implements Diff.Listener {
    @Override
    public void history(@Nullable Version before, @Nullable Version after) {
        if (!Objects.equals(before, after)) {
            out.history(before, after, causeUpTo.apply(latestCause(before, after)));
            outcome.countCorrection(before, after);
        }
    }

    @Override
    public void current(@Nullable Row before, @Nullable Row after) {
        if (!Objects.equals(before, after)) {
            out.current(before, after, causeUpTo.apply(Long.MAX_VALUE));
        }
    }

    /** The latest time at which a change can have made this difference. */
    private static long latestCause(@Nullable Version before, @Nullable Version after) {
        if (before == null || after == null) {
            return Objects.requireNonNull(before == null ? after : before).from();
        }
        long end = Math.min(endOf(before), endOf(after));
        return before.row().equals(after.row()) ? end : end - 1;
    }

    private static long endOf(Version version) {
        return version.current() ? Long.MAX_VALUE : Objects.requireNonNull(version.to());
    }
}
