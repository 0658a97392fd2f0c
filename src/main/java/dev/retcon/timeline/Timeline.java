package dev.retcon.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.model.Change;
import dev.retcon.model.Corrections;
import dev.retcon.model.Position;
import dev.retcon.model.Rules;
import dev.retcon.model.Version;
import dev.retcon.text.JsonText;
import dev.retcon.timeline.Pages.Held;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.zip.CRC32;

/**
 * The history rules of one table. A key's changes are the truth, kept in order in small pages; its versions are derived
 * from them. A batch rewrites the pages that its changes belong in, and later ones only as far as they are affected.
 */
public final class Timeline {
    private final Rules rules;
    private final Paging paging;
    private final int fingerprint;

    public Timeline(Rules rules) {
        this(rules, Paging.DEFAULT);
    }

    Timeline(Rules rules, Paging paging) {
        this.rules = rules;
        this.paging = paging;
        this.fingerprint = fingerprint(rules);
    }

    /** Puts one key's changes, given as they arrived, in their places, and reports their net effect. */
    public Outcome apply(PageStore store, List<Change> batch, Corrections out) {
        return change(store, batch, new TreeSet<>(), out);
    }

    /** Takes stored changes out, as if they had never come. It reads all of the key's pages. */
    public Outcome remove(PageStore store, Predicate<Change> undone, Corrections out) {
        NavigableSet<Position> removals = new TreeSet<>();
        changes(store, page -> page.stream().filter(undone).forEach(change -> removals.add(change.position())));
        return removals.isEmpty() ? new Outcome() : change(store, List.of(), removals, out);
    }

    private Outcome change(PageStore store, List<Change> batch, NavigableSet<Position> removals, Corrections out) {
        Head head = headOf(store);
        Pages pages = new Pages(rules, store, head, paging.fanOut());
        if (head.rules() != fingerprint) {
            // A repair has brought the outputs in line with the new rules, so nothing is written for this.
            pages.rederive();
        }
        Arrivals arrivals = new Arrivals(rules.sources(), head, LogOrder.move(batch, rules.reaches(), pages), removals);
        if (arrivals.erases()) {
            new Rewrite(rules, paging, pages, arrivals, pages.first(), out).run();
        }
        while (arrivals.anyBefore(null) || arrivals.anyToRemove()) {
            Held page = pages.holding(arrivals.first());
            new Rewrite(rules, paging, pages, arrivals, page, out).run();
        }
        Erasure erasure = arrivals.erasure();
        if (erasure != null && arrivals.erases()) {
            out.erased(erasure.time());
        }
        store.putHead(pages.head(fingerprint, erasure));
        return arrivals.outcome();
    }

    /** Hands on all of a key's versions in order of time, whatever rules its pages were written under. */
    public void versions(PageStore store, Consumer<Version> out) {
        Walk walk = new Walk(rules, Fold.START, null, out);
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
        return head != null ? head : new Head(fingerprint, null, Head.NO_DIRECTORY, 0, Page.EMPTY, null);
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
        return (int) checksum.getValue();
    }
}
