package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.ends.EndKeeper;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.engine.timeline.report.Corrections;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;

/**
 * One visit to one key, from reading its head to writing it back. Call one of its public methods, once.
 *
 * <p>Whatever the visit is for, it first takes out the versions that have ended by a new horizon, so that it never writes
 * one. It then lets the key meet the closes that are due, and at last compacts what the horizon allows.
 */
public final class Turn {
    private static final long ALL = Long.MAX_VALUE;

    private final Timeline timeline;
    private final Rules rules;
    private final PageStore store;
    private final KeyOrders orders;
    private final Corrections out;
    private final Head head;
    private final Pages pages;
    private final Outcome outcome = new Outcome();
    private Erasure erasure;
    private Pruned pruned;
    private boolean changed;
    private boolean compactable;

    Turn(Timeline timeline, Rules rules, PageStore store, KeyOrders orders, Corrections out) {
        this.timeline = timeline;
        this.rules = rules;
        this.store = store;
        this.orders = orders;
        this.out = out;
        head = timeline.headOf(store);
        pages = new Pages(rules, store, head, timeline.paging().fanOut());
        erasure = head.erasure();
        pruned = head.pruned();
        if (head.rules() != timeline.fingerprint()) {
            // The outputs follow the new rules already, so nothing is written for this.
            pages.rederive();
            changed = true;
        }
    }

    /**
     * Puts changes, given as they arrived, in their places, and reports their net effect. Some may have to wait.
     *
     * @param order the id of the order that has brought them; empty for those of records
     */
    public Outcome add(List<Change> batch, String order) {
        return admit(roomAt(timeline.now()), batch, order);
    }

    /** Lets the changes count that have waited for this time, as far as they pass the filter. */
    public Outcome release(long due, UnaryOperator<List<Change>> filter) {
        WaitingRoom room = roomAt(Math.max(due, timeline.now()));
        return admit(room, filter.apply(room.take(due, any -> true)), "");
    }

    /** Takes out the stored and waiting changes that have been undone, as if they had never come. It reads all pages. */
    public Outcome recheck() {
        meetHorizon();
        WaitingRoom room = roomAt(timeline.now());
        room.takeAll(this::isUndone);
        takeBack(room, ALL);
        return finish(room, erasure);
    }

    private boolean isUndone(Change stored) {
        return orders.undoOf().apply(stored) != null;
    }

    private void forEachStored(Consumer<Change> each) {
        pages.forEach(ALL, page -> page.forEach(each));
    }

    private WaitingRoom roomAt(long now) {
        return new WaitingRoom(rules.waits(), store.calendar(), now, outcome);
    }

    private Outcome admit(WaitingRoom room, List<Change> batch, String order) {
        meetHorizon();
        Sieve sieve = new Sieve(rules, erasure, orders.undoing(), outcome);
        NavigableSet<Position> erased = new TreeSet<>();
        List<Change> counting = room.admit(sieve.sift(batch, room, this::forEachStored, erased));
        if (room.hasNewErase()) {
            erased.addAll(pages.find(ALL, room::isForestalled));
        }
        List<Change> moved = sieve.barFurther(
                LogOrder.move(counting, rules.reaches(), pages, this::isUndone), room, this::forEachStored, erased);
        boolean erases = !erased.isEmpty();
        Arrivals arrivals = arrivalsOf(room, moved, erased, sieve.erasure());
        if (erases || arrivals.erasure().isNewsAfter(erasure)) {
            erase(arrivals, order.isEmpty() ? causeOfErase(counting) : new Cause(Cause.Kind.ERASE, order));
        }
        changed |= !arrivals.erasure().equals(erasure);
        erasure = arrivals.erasure();
        rewrite(arrivals, reporting(time -> arrivals.causeUpTo(time, rules)));
        return finish(room, sieve.onRecord());
    }

    /** An erase reaches back to the key's first change, so its rewrite starts at the first page. */
    private void erase(Arrivals arrivals, Cause cause) {
        Pruned was = pruned;
        pruned = was.erasedUpTo(arrivals.erasure().reach());
        new Rewrite(rules, timeline.paging(), pages, arrivals, pages.first(), was, pruned, reporting(time -> cause))
                .run();
        rewrite(arrivals, reporting(time -> cause));
        out.forgot(arrivals.erasure().reach(), cause);
        changed = true;
    }

    private static Cause causeOfErase(List<Change> batch) {
        return batch.stream()
                .filter(change -> change.kind() == Change.Kind.ERASE)
                .reduce((one, other) -> other)
                .map(erase -> Cause.of(Cause.Kind.ERASE, erase.position().place()))
                .orElse(new Cause(Cause.Kind.ERASE, ""));
    }

    private void takeBack(WaitingRoom room, long upTo) {
        NavigableMap<Long, Cause> causes = new TreeMap<>();
        NavigableSet<Position> undone = pages.find(upTo, change -> {
            String undo = orders.undoOf().apply(change);
            if (undo != null) {
                causes.put(change.position().time(), new Cause(Cause.Kind.UNDO, undo));
            }
            return undo != null;
        });
        if (causes.isEmpty() && upTo != ALL) {
            return;
        }
        Arrivals arrivals = arrivalsOf(room, List.of(), undone, erasure);
        rewrite(
                arrivals,
                reporting(time -> causes.isEmpty()
                        ? arrivals.causeUpTo(time, rules)
                        : Objects.requireNonNullElse(causes.floorEntry(time), causes.firstEntry())
                                .getValue()));
    }

    /** The batch with the ends that it and the due closes call for. */
    private Arrivals arrivalsOf(WaitingRoom room, List<Change> batch, NavigableSet<Position> removals, Erasure sifted) {
        List<Change> placed = room.holdEnds(EndKeeper.complete(
                room.remind(orders.closes()),
                rules.reaches(),
                pages::lastUpTo,
                batch,
                removals,
                sifted.withErasesIn(batch)::coversTime));
        for (Change change : placed) {
            compactable |= pruned.horizon().compacts(change);
        }
        return new Arrivals(rules.sources(), pages.newest(), sifted, placed, removals, outcome);
    }

    private void rewrite(Arrivals arrivals, Diff.Listener listener) {
        while (arrivals.anyBefore(null) || arrivals.anyToRemove()) {
            new Rewrite(
                            rules,
                            timeline.paging(),
                            pages,
                            arrivals,
                            pages.holding(arrivals.first()),
                            pruned,
                            pruned,
                            listener)
                    .run();
            changed = true;
        }
    }

    private Diff.Listener reporting(LongFunction<Cause> causeUpTo) {
        return new Reporter(out, outcome, causeUpTo);
    }

    /**
     * A head is written for a new horizon only if that can take out a version of its key, so that a daily prune leaves most
     * keys alone. The next visit then finds the same again.
     */
    private void meetHorizon() {
        Pruned was = pruned;
        pruned = was.to(orders.horizon());
        if (!pruned.equals(was)) {
            compactable = true;
            Pruning pruning = new Pruning(rules, pages, pruned);
            changed |= pruning.takeOutEnded(was, out, new Cause(Cause.Kind.PRUNE, orders.prune()))
                    || pruning.passesAnEnd(was);
        }
    }

    private Outcome finish(WaitingRoom room, Erasure onRecord) {
        if (compactable) {
            // An undo from before the prune may still be on its way to this key, and what it covers must hide nothing.
            takeBack(room, pruned.horizon().time());
            Pruning.Compacted compacted = new Pruning(rules, pages, pruned).compact(store);
            rewrite(
                    new Arrivals(rules.sources(), null, erasure, compacted.added(), compacted.removed(), new Outcome()),
                    new Reporter(Corrections.UNHEARD, new Outcome(), time -> new Cause(Cause.Kind.PRUNE, "")));
            pruned = compacted.pruned();
        }
        if (outcome.earliestGone() < pruned.horizon().time()) {
            new Pruning(rules, pages, pruned)
                    .tellOfEnded(outcome.earliestGone(), out, new Cause(Cause.Kind.PRUNE, orders.prune()));
        }
        boolean isEmpty = pages.newest() == null;
        outcome.noteErasure(erasure, onRecord, head.erasure().barsExtracts(), isEmpty);
        if (isEmpty && erasure.equals(Erasure.NONE) && store.calendar().times().isEmpty()) {
            // An empty key is dropped, so no sweep visits it. One with waiting changes stays, so that sweeps find it.
            store.removeHead();
        } else if (changed || isEmpty) {
            store.putHead(pages.head(timeline.fingerprint(), timeline.edition(), erasure, pruned));
        }
        return outcome;
    }
}
