package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.engine.timeline.rows.Fold;
import dev.retcon.engine.timeline.rows.Step;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Folds changes in order and hands on each version as it ends. A <em>boundary</em> is a step that starts or ends a
 * version; it shows once the step is settled, which is at the first change of a later time.
 */
final class Walk {
    private final Rules rules;
    private final Pruned pruned;
    private final Consumer<Version> versions;
    private Fold fold;
    private @Nullable Opening opening;

    /** The last step that was merged, and its row. Each step is looked at twice, and merged once. */
    private Step merged = Step.NONE;

    private @Nullable Row mergedRow;

    /** Without an {@code opening}, a version that is under way at {@code start} is not handed on. Neither is one that ends by the horizon. */
    Walk(Rules rules, Pruned pruned, Fold start, @Nullable Opening opening, Consumer<Version> versions) {
        this.pruned = pruned;
        this.rules = rules;
        this.fold = start;
        this.opening = opening;
        this.versions = versions;
    }

    Fold fold() {
        return fold;
    }

    /** Of the version that is under way at the settled step. */
    @Nullable
    Opening opening() {
        return opening;
    }

    /** Folds the changes, and says whether a boundary showed. */
    boolean take(Iterable<Change> changes) {
        boolean boundary = false;
        for (Change change : changes) {
            boundary |= fold.isSettledBy(change) && settle();
            fold = fold.then(change, rules.sources());
        }
        return boundary;
    }

    /** Passes over changes that are known to show no boundary. */
    void skipTo(Fold later) {
        fold = later;
    }

    /** There are no more changes: settles the latest step and hands on the open version. */
    void finish() {
        settle();
        Step last = fold.latest();
        Row row = rowOf(last);
        if (opening != null && row != null) {
            Long to = rules.validTo() == Rules.ValidTo.LAST_SEEN ? last.time() : null;
            handOn(row, opening, to, true);
        }
    }

    private boolean settle() {
        Step before = fold.settled();
        Step step = fold.latest();
        Row ending = rowOf(before);
        Row starting = rowOf(step);
        if (!isBoundary(ending, starting)) {
            return false;
        }
        if (opening != null && ending != null && step.time() > pruned.horizon().time()) {
            long to = rules.validTo() == Rules.ValidTo.LAST_SEEN ? before.time() : step.time();
            handOn(ending, opening, to, false);
        }
        opening = starting == null ? null : new Opening(step.time(), step.origin());
        return true;
    }

    private void handOn(Row row, Opening shown, @Nullable Long to, boolean current) {
        Opening own = pruned.opening(shown);
        versions.accept(new Version(row, own.from(), to, current, own.origin()));
    }

    @SuppressWarnings("ReferenceEquality") // Comparing two steps would cost as much as merging one.
    private @Nullable Row rowOf(Step step) {
        if (step != merged) {
            merged = step;
            mergedRow = step.merged(rules);
        }
        return mergedRow;
    }

    private boolean isBoundary(@Nullable Row before, @Nullable Row after) {
        if (before == null || after == null) {
            return before != null || after != null;
        }
        return rules.newVersion() == Rules.NewVersion.ON_EVENT
                ? fold.settled().time() != fold.latest().time()
                : differInTracked(before, after);
    }

    private boolean differInTracked(Row one, Row other) {
        if (rules.tracksAll()) {
            return !one.equals(other);
        }
        return lacksTrackedValueOf(one, other) || lacksTrackedValueOf(other, one);
    }

    private boolean lacksTrackedValueOf(Row row, Row other) {
        for (int i = 0; i < other.size(); i++) {
            String column = other.name(i);
            if (!other.value(i).equals(row.get(column))
                    && rules.tracks(column, name -> row.get(name) != null || other.get(name) != null)) {
                return true;
            }
        }
        return false;
    }
}
