package dev.retcon.engine.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Corrections;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Key;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.KeepWhen;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.text.JsonText;
import dev.retcon.engine.timeline.Pages.Held;
import dev.retcon.engine.timeline.ends.EndKeeper;
import dev.retcon.engine.timeline.ends.KeyCloses;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;

/**
 * The history rules of one table. A key's changes are the truth, kept in order in small pages; its versions are derived
 * from them. A batch rewrites the pages that its changes belong in, and later ones only as far as they are affected.
 */
public final class Timeline {
    private final Rules rules;
    private final Paging paging;
    private final LongSupplier clock;
    private final int fingerprint;
    private final KeyCloses closes;

    public Timeline(Rules rules) {
        this(rules, System::currentTimeMillis);
    }

    /** @param clock in epoch milliseconds, for {@code future: wait} */
    public Timeline(Rules rules, LongSupplier clock) {
        this(rules, Paging.DEFAULT, clock);
    }

    public Timeline(Rules rules, Paging paging, LongSupplier clock) {
        this(rules, paging, clock, fingerprint(rules), KeyCloses.NONE);
    }

    private Timeline(Rules rules, Paging paging, LongSupplier clock, int fingerprint, KeyCloses closes) {
        this.rules = rules;
        this.paging = paging;
        this.clock = clock;
        this.fingerprint = fingerprint;
        this.closes = closes;
    }

    /** The rules as they hold for one key. Any batch, also an empty one, brings in the closes that are due. */
    public Timeline of(Key key, KeyCloses ofKey) {
        KeepWhen keepWhen = rules.keepWhen().of(key);
        boolean sameRules = keepWhen.equals(rules.keepWhen());
        return sameRules && ofKey.equals(closes)
                ? this
                : new Timeline(sameRules ? rules : rules.with(keepWhen), paging, clock, fingerprint, ofKey);
    }

    /** Puts one key's changes, given as they arrived, in their places, and reports their net effect. Some may have to wait. */
    public Outcome apply(PageStore store, List<Change> batch, Corrections out) {
        return admit(store, roomOf(store, clock.getAsLong()), batch, out);
    }

    /** Lets the changes count that have waited for this time, as far as they pass the filter. */
    public Outcome release(PageStore store, long due, UnaryOperator<List<Change>> filter, Corrections out) {
        WaitingRoom room = roomOf(store, Math.max(due, clock.getAsLong()));
        return admit(store, room, filter.apply(room.take(due, any -> true)), out);
    }

    /** Takes stored and waiting changes out, as if they had never come. It reads all of the key's pages. */
    public Outcome remove(PageStore store, Predicate<Change> undone, Corrections out) {
        Predicate<Change> goes =
                change -> change.kind() == Change.Kind.END ? !closes.gave(change) : undone.test(change);
        WaitingRoom room = roomOf(store, clock.getAsLong());
        room.takeAll(goes);
        Head head = headOf(store);
        return change(
                store,
                head,
                room,
                new Sieve(rules, head.erasure(), room.outcome()),
                List.of(),
                find(store, goes),
                false,
                out);
    }

    private WaitingRoom roomOf(PageStore store, long now) {
        return new WaitingRoom(rules.waits(), store.calendar(), now);
    }

    private Outcome admit(PageStore store, WaitingRoom room, List<Change> batch, Corrections out) {
        Head head = headOf(store);
        Sieve sieve = new Sieve(rules, head.erasure(), room.outcome());
        NavigableSet<Position> erased = new TreeSet<>();
        List<Change> counting =
                room.admit(sieve.sift(batch, room, each -> changes(store, page -> page.forEach(each)), erased));
        if (room.hasNewErase()) {
            erased.addAll(find(store, room::isForestalled));
        }
        return change(store, head, room, sieve, counting, erased, !erased.isEmpty(), out);
    }

    private NavigableSet<Position> find(PageStore store, Predicate<Change> fits) {
        NavigableSet<Position> found = new TreeSet<>();
        changes(store, page -> page.stream().filter(fits).forEach(change -> found.add(change.position())));
        return found;
    }

    private Outcome change(
            PageStore store,
            Head head,
            WaitingRoom room,
            Sieve sieve,
            List<Change> batch,
            NavigableSet<Position> removals,
            boolean removesErased,
            Corrections out) {
        Outcome outcome = room.outcome();
        Pages pages = new Pages(rules, store, head, paging.fanOut());
        if (head.rules() != fingerprint) {
            // A repair has brought the outputs in line with the new rules, so nothing is written for this.
            pages.rederive();
        }
        List<Change> placed = room.holdEnds(EndKeeper.complete(
                room.remind(closes),
                rules.reaches(),
                pages::lastUpTo,
                LogOrder.move(batch, rules.reaches(), pages),
                removals,
                sieve.erasure()::coversTime));
        if (placed.isEmpty()
                && removals.isEmpty()
                && head.rules() == fingerprint
                && sieve.erasure().equals(head.erasure())
                && !head.tail().changes().isEmpty()) {
            outcome.noteErasure(head.erasure(), head.erasure(), false, false);
            return outcome;
        }
        Arrivals arrivals =
                new Arrivals(rules.sources(), head, sieve.erasure(), placed, removals, removesErased, outcome);
        if (arrivals.erases()) {
            new Rewrite(rules, paging, pages, arrivals, pages.first(), out).run();
        }
        while (arrivals.anyBefore(null) || arrivals.anyToRemove()) {
            Held page = pages.holding(arrivals.first());
            new Rewrite(rules, paging, pages, arrivals, page, out).run();
        }
        Erasure erasure = arrivals.erasure();
        if (arrivals.erases() && erasure.reach() != Erasure.NEVER) {
            out.erased(erasure.reach());
        }
        outcome.noteErasure(erasure, sieve.onRecord(), head.erasure().barsExtracts(), pages.newest() == null);
        keep(store, pages.head(fingerprint, erasure));
        return outcome;
    }

    /** A key that holds nothing is dropped, so that no sweep visits it. One whose changes all wait needs its head to be found. */
    private static void keep(PageStore store, Head head) {
        if (head.tail().changes().isEmpty()
                && !head.isErased()
                && store.calendar().times().isEmpty()) {
            store.removeHead();
        } else {
            store.putHead(head);
        }
    }

    /** Hands on all of a key's versions in order of time, whatever rules its pages were written under. */
    public void versions(Key key, PageStore store, Consumer<Version> out) {
        Walk walk = new Walk(of(key, closes).rules, Fold.START, null, out);
        changes(store, walk::take);
        walk.finish();
    }

    /** Hands on all of a key's changes in order, a page at a time. */
    public void changes(PageStore store, Consumer<List<Change>> out) {
        Pages pages = new Pages(rules, store, headOf(store), paging.fanOut());
        Held held = pages.first();
        out.accept(held.page().changes());
        while (!held.isTail()) {
            held = pages.after(held);
            out.accept(held.page().changes());
        }
    }

    private Head headOf(PageStore store) {
        Head head = store.head();
        return head != null ? head : Head.empty(fingerprint);
    }

    /** Of the rules that page starts and the directory follow. It is stored, so it rests on nothing that a JVM may change. */
    private static int fingerprint(Rules rules) {
        CRC32 checksum = new CRC32();
        checksum.update(rules.newVersion() == Rules.NewVersion.ON_EVENT ? 1 : 0);
        checksum.update(rules.tracking() == Rules.Tracking.ONLY_LISTED ? 1 : 0);
        rules.listed().stream()
                .sorted()
                .forEach(column -> checksum.update(JsonText.quote(column).getBytes(UTF_8)));
        rules.reaches().keySet().stream()
                .map(input -> input.topic() + "/" + input.ordinal() + ";")
                .sorted()
                .forEach(input -> checksum.update(input.getBytes(UTF_8)));
        if (rules.sources().anyNamed()) {
            checksum.update(rules.sources().spelled().getBytes(UTF_8));
        }
        if (!rules.keepWhen().columns().isEmpty()) {
            checksum.update(rules.keepWhen().spelled().getBytes(UTF_8));
        }
        return (int) checksum.getValue();
    }
}
