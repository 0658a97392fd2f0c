package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Ending;
import dev.retcon.engine.model.Members;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.engine.timeline.rows.Fold;
import dev.retcon.engine.timeline.rows.Step;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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

    /**
     * Without an {@code opening}, a version that is under way at {@code start} is not handed on. Neither is one that
     * ends by the horizon.
     */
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

    /** The opening of the version that is under way at the settled step. */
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
            handOn(row, opening, to, true, null);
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
            handOn(ending, opening, to, false, rules.extras().ending() ? whyItEnds(starting) : null);
        }
        opening = starting == null
                ? null
                : new Opening(
                        step.time(),
                        step.origin(),
                        ending != null && rules.extras().changed() ? changed(ending, starting) : null,
                        rules.extras().firstOf(starting));
        return true;
    }

    private Ending whyItEnds(@Nullable Row next) {
        return next != null ? Ending.CHANGED : fold.latest().ending(fold.settled(), rules.sources());
    }

    private void handOn(Row last, Opening shown, @Nullable Long to, boolean current, @Nullable Ending ending) {
        Opening pinned = pruned.opening(shown);
        // Under last_seen, a version may have been last seen before its pin, if the change that gave the pin has gone.
        Opening own = to != null && to < pinned.from() ? shown : pinned;
        versions.accept(new Version(
                rules.extras().rowOf(own.first(), last), own.from(), to, current, own.origin(), own.changed(), ending));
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
            if (lacksTrackedValue(row, other, i)) {
                return true;
            }
        }
        return false;
    }

    private boolean lacksTrackedValue(Row row, Row other, int index) {
        String column = other.name(index);
        return !other.value(index).equals(row.get(column, index))
                && rules.tracks(column, name -> row.get(name) != null || other.get(name) != null);
    }

    /** Null if one of the rows has too many fields, so that its values are not known. */
    private @Nullable List<String> changed(Row before, Row after) {
        if (before.isOverfull() || after.isOverfull()) {
            return null;
        }
        return Stream.concat(trackedValuesLacking(before, after), trackedValuesLacking(after, before))
                .distinct()
                .sorted(Members.NAME_ORDER)
                .toList();
    }

    private Stream<String> trackedValuesLacking(Row row, Row other) {
        return IntStream.range(0, other.size())
                .filter(i -> lacksTrackedValue(row, other, i))
                .mapToObj(other::name);
    }
}
