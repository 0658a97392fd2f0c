package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Corrections;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Rules;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares the versions as they now are with those that were written, both in order of time, and reports the
 * differences. Before a version is written, every old one that starts within it is taken back, so none overlap.
 */
final class Diff {
    private final Rules rules;
    private final StoredVersions written;
    private final Corrections out;
    private final boolean erasing;
    private final Outcome outcome;

    /** Old versions that have been read, and start where a new one still may. At most two. */
    private final Deque<Version> kept = new ArrayDeque<>(2);

    private @Nullable Row currentBefore;
    private @Nullable Row currentAfter;

    Diff(Rules rules, StoredVersions written, Corrections out, boolean erasing, Outcome outcome) {
        this.rules = rules;
        this.written = written;
        this.out = out;
        this.erasing = erasing;
        this.outcome = outcome;
    }

    void accept(Version version) {
        passOver(start -> startsBeforeEnd(start, version), start -> start == version.from());
        Version counterpart = !kept.isEmpty() && kept.peek().from() == version.from() ? kept.remove() : null;
        if (!version.equals(counterpart)) {
            report(counterpart, version);
        }
        if (version.current()) {
            currentAfter = version.row();
        }
    }

    /** No new version starts before this time, but for the one that is under way and one at the unsettled step. */
    void catchUp(long time, @Nullable Opening underWay, long unsettled) {
        passOver(start -> start < time, start -> start == unsettled || (underWay != null && start == underWay.from()));
    }

    /** No new version is left at all. */
    void finish() {
        passOver(start -> true, start -> false);
        if (!Objects.equals(currentBefore, currentAfter)) {
            out.current(currentBefore, currentAfter, erasing);
        }
    }

    private void passOver(LongPredicate due, LongPredicate maySurvive) {
        for (int left = kept.size(); left > 0; left--) {
            Version old = kept.remove();
            keepOrTakeBack(old, !due.test(old.from()) || maySurvive.test(old.from()));
        }
        for (Version old = written.peek(); old != null && due.test(old.from()); old = written.peek()) {
            written.advance();
            if (old.current()) {
                currentBefore = old.row();
            }
            keepOrTakeBack(old, maySurvive.test(old.from()));
        }
    }

    private void keepOrTakeBack(Version old, boolean keep) {
        if (keep) {
            kept.add(old);
        } else {
            report(old, null);
        }
    }

    private boolean startsBeforeEnd(long start, Version version) {
        Long to = version.to();
        if (version.current() || to == null) {
            return true;
        }
        return rules.validTo() == Rules.ValidTo.LAST_SEEN ? start <= to : start < to;
    }

    private void report(@Nullable Version before, @Nullable Version after) {
        out.history(before, after, erasing);
        outcome.countCorrection(before, after);
    }
}
