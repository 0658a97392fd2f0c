package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Rules;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Compares the versions as they now are with those that were written, both in order of time, and reports the
 * differences. Before a version is written, every old one that starts within it is taken back, so none overlap.
 */
final class Diff {
    private final Rules rules;
    private final StoredVersions written;
    private final Listener out;

    /** Old versions that have been read, and start where a new one still may. At most three. */
    private final Deque<Version> kept = new ArrayDeque<>(3);

    private @Nullable Row currentBefore;
    private @Nullable Row currentAfter;

    /** Is told of each version that the pages give, and of each that they no longer give. The two may be equal. */
    interface Listener {
        void history(@Nullable Version before, @Nullable Version after);

        void current(@Nullable Row before, @Nullable Row after);
    }

    Diff(Rules rules, StoredVersions written, Listener out) {
        this.rules = rules;
        this.written = written;
        this.out = out;
    }

    void accept(Version version) {
        passOver(start -> startsBeforeEnd(start, version), start -> start == version.from());
        Version counterpart = !kept.isEmpty() && kept.peek().from() == version.from() ? kept.remove() : null;
        out.history(counterpart, version);
        if (version.current()) {
            currentAfter = version.row();
        }
    }

    /**
     * Takes back the old versions that start before this time, since no new one can replace them any more.
     *
     * @param unfinished the starts of new versions that have not ended yet. Old versions with those starts are kept
     */
    void catchUp(long time, LongPredicate unfinished) {
        passOver(start -> start < time, unfinished);
    }

    /** Takes back all old versions that are left, and reports the current row. No new version may follow. */
    void finish() {
        passOver(start -> true, start -> false);
        if (currentBefore != null || currentAfter != null) {
            out.current(currentBefore, currentAfter);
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
            out.history(old, null);
        }
    }

    private boolean startsBeforeEnd(long start, Version version) {
        Long to = version.to();
        if (version.current() || to == null) {
            return true;
        }
        return rules.validTo() == Rules.ValidTo.LAST_SEEN ? start <= to : start < to;
    }
}
