package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.prune.Compaction;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.engine.timeline.report.Corrections;
import dev.retcon.engine.timeline.rows.Fold;
import dev.retcon.engine.timeline.rows.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a horizon does to one key's pages. */
record Pruning(Rules rules, Pages pages, Pruned pruned) {
    /** What is to be rewritten, and what holds for the key after that. */
    record Compacted(List<Change> added, NavigableSet<Position> removed, Pruned pruned) {}

    /** Reports the versions that have ended by this horizon and not by the one before, and says whether there were any. */
    boolean takeOutEnded(Pruned was, Corrections out, Cause cause) {
        StoredVersions written = new StoredVersions(rules, was, pages, pages.first(), null);
        Version oldest = written.peek();
        if (oldest == null
                || oldest.current()
                || Objects.requireNonNull(oldest.to()) > pruned.horizon().time()) {
            return false;
        }
        Version first = new StoredVersions(rules, pruned, pages, pages.first(), null).peek();
        if (oldest.equals(first)) {
            return false;
        }
        for (Version old = oldest; old != null && !old.equals(first); old = written.peek()) {
            out.history(old, null, cause);
            written.advance();
        }
        out.forgot(first == null ? pruned.horizon().time() : first.from(), cause);
        return true;
    }

    /**
     * A late change can end the spanning version before the horizon. It is then taken back like any other, and no later prune
     * would find it, so consumers are told now to purge their copies.
     */
    void tellOfEnded(long start, Corrections out, Cause cause) {
        Version first = new StoredVersions(rules, pruned, pages, pages.first(), null).peek();
        long kept = first == null ? pruned.horizon().time() : first.from();
        if (kept > start) {
            out.forgot(kept, cause);
        }
    }

    /**
     * Works out the compaction without applying it. It goes page by page, so the heap holds one page, the changes that
     * have survived so far, and only the positions of the others.
     */
    Compacted compact(PageStore store) {
        Horizon horizon = pruned.horizon();
        List<Change> left = new ArrayList<>();
        List<Change> late = new ArrayList<>();
        LongSummaryStatistics times = new LongSummaryStatistics();
        pages.forEach(horizon.time(), page -> {
            if (left.size() > 1) {
                List<Change> soFar = Compaction.of(left, rules, source -> true);
                left.clear();
                left.addAll(soFar);
            }
            for (Change change : page) {
                if (horizon.compacts(change)) {
                    left.add(change);
                    times.accept(change.position().time());
                } else if (change.position().time() <= horizon.time()) {
                    late.add(change);
                }
            }
        });
        Compacted asItIs = new Compacted(List.of(), new TreeSet<>(), pruned);
        if (times.getCount() < 2) {
            return asItIs;
        }
        long through = Math.max(pruned.through(), times.getMax());
        Set<Change> added = new LinkedHashSet<>(Compaction.of(left, rules, source -> isRestored(source, store)));
        if (!late.isEmpty() && !leavesTheSameRows(added, late, store)) {
            return asItIs;
        }
        NavigableSet<Position> removed =
                pages.find(horizon.time(), change -> horizon.compacts(change) && !added.remove(change));
        return new Compacted(
                List.copyOf(added),
                removed,
                removed.isEmpty() ? pruned : new Pruned(horizon, through, openingAt(through)));
    }

    /**
     * A change that came after the prune lies whole among the compacted ones. If it is a restore or a text diff, the outputs
     * may rest on values that the compaction would drop. The key is then left for the next prune, which compacts them all.
     */
    private boolean leavesTheSameRows(Set<Change> compacted, List<Change> late, PageStore store) {
        Step whole = walkUpTo(pruned.horizon().time()).fold().latest();
        Walk walk = new Walk(rules, pruned, Fold.START, null, version -> {});
        walk.take(Stream.concat(compacted.stream(), late.stream())
                .sorted(Comparator.comparing(Change::position))
                .toList());
        Step left = walk.fold().latest();
        return IntStream.range(0, whole.rows().size())
                .allMatch(
                        source -> whole.of(source).row().equals(left.of(source).row())
                                || (!whole.of(source).present() && !isRestored(source, store)));
    }

    private boolean isRestored(int source, PageStore store) {
        Predicate<Change> restores = change -> change.kind() == Change.Kind.RESTORE
                && rules.sources().indexOf(change) == source
                && !pruned.horizon().compacts(change);
        return pages.last(any -> true, restores) != null
                || Waiting.in(store).stream().map(Waiting::change).anyMatch(restores);
    }

    private @Nullable Opening openingAt(long time) {
        Walk walk = walkUpTo(time);
        walk.finish();
        Opening shown = walk.opening();
        return shown == null ? null : pruned.opening(shown);
    }

    private Walk walkUpTo(long time) {
        Walk walk = new Walk(rules, pruned, Fold.START, null, version -> {});
        pages.forEach(
                time,
                page -> walk.take(page.stream()
                        .filter(change -> change.position().time() <= time)
                        .toList()));
        return walk;
    }

    /** Whether the horizon has newly passed a step at which a version could end, under these rules or after an edit. */
    boolean passesAnEnd(Pruned was) {
        Change last = pages.lastUpTo(new Moment(pruned.horizon().time(), Long.MAX_VALUE), any -> true);
        return last != null
                && last.position().time() > was.horizon().time()
                && last.position().time()
                        > pages.first().page().changes().get(0).position().time();
    }
}
