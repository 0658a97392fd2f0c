package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Moment;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Position;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.DirectoryNode.Entry;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.engine.timeline.rows.Fold;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One key's pages as a sequence, for the length of a batch: those in the directory, and then the tail. */
final class Pages {
    private final Rules rules;
    private final PageStore.Shelf<Page> shelf;
    private final Directory directory;
    private long lastId;
    private Page tail;
    private @Nullable Opening tailOpening;

    /** The page that the last search ended in. The next one mostly ends there too. */
    private @Nullable Held searched;

    /**
     * A page that has been read.
     *
     * @param entry null for the tail
     */
    record Held(@Nullable Entry entry, Page page) {
        boolean isTail() {
            return entry == null;
        }
    }

    /** A page that is to be written, and whether a boundary shows in it. */
    record Draft(Page page, boolean boundary) {
        /** Neighbours as one. */
        static Draft of(List<Draft> parts) {
            List<Change> changes = new ArrayList<>();
            parts.forEach(part -> changes.addAll(part.page.changes()));
            return new Draft(
                    new Page(parts.get(0).page.start(), changes), parts.stream().anyMatch(Draft::boundary));
        }
    }

    Pages(Rules rules, PageStore store, Head head, int fanOut) {
        this.rules = rules;
        this.shelf = store.pages();
        this.directory = new Directory(store.nodes(), head.root(), fanOut, this::newId);
        this.lastId = head.lastId();
        this.tail = head.tail();
        this.tailOpening = head.tailOpening();
    }

    Head head(int fingerprint, int edition, Erasure erasure, Pruned pruned) {
        return new Head(fingerprint, edition, erasure, pruned, directory.root(), lastId, tail, tailOpening);
    }

    Held first() {
        return read(directory.isEmpty() ? null : directory.holding(null));
    }

    /** The page in which a change at this position belongs. */
    Held holding(Position position) {
        boolean inTail = directory.isEmpty() || position.compareTo(firstOf(tail)) >= 0;
        return read(inTail ? null : directory.holding(position));
    }

    Held after(Held held) {
        return read(directory.after(firstOf(held.page()), false));
    }

    /** The next page in which a boundary shows, or else the tail. */
    Held nextWithBoundary(Held held) {
        return read(directory.after(firstOf(held.page()), true));
    }

    /** Where the next page starts; null for the tail. */
    @Nullable
    Position end(Held held) {
        if (held.isTail()) {
            return null;
        }
        Entry next = directory.after(firstOf(held.page()), false);
        return next == null ? firstOf(tail) : next.first();
    }

    /** The opening of the version that is under way where the page starts; null if the key is gone there. */
    @Nullable
    Opening openingBefore(Held held) {
        if (held.page().start().settled().merged(rules) == null) {
            return null;
        }
        if (held.isTail() && tailOpening != null) {
            return tailOpening;
        }
        Entry entry = Objects.requireNonNull(directory.boundaryBefore(firstOf(held.page())));
        Page earlier = shelf.get(entry.id());
        Walk walk = new Walk(rules, Pruned.NONE, earlier.start(), null, version -> {});
        walk.take(earlier.changes());
        if (held.isTail()) {
            tailOpening = walk.opening();
        }
        return walk.opening();
    }

    /** Hands on the changes of each page in order, as far as the last page that has any up to this time. */
    void forEach(long upTo, Consumer<List<Change>> out) {
        for (Held held = first(); ; held = after(held)) {
            List<Change> changes = held.page().changes();
            out.accept(changes);
            if (held.isTail() || changes.get(changes.size() - 1).position().time() > upTo) {
                return;
            }
        }
    }

    /** The positions of the changes that fit, in the same pages. */
    NavigableSet<Position> find(long upTo, Predicate<Change> fits) {
        NavigableSet<Position> found = new TreeSet<>();
        forEach(upTo, page -> page.stream().filter(fits).forEach(change -> found.add(change.position())));
        return found;
    }

    /** The key's last change, if it has any. */
    @Nullable
    Change newest() {
        return lastIn(tail, change -> true);
    }

    /** The last change that fits, in the tail or in a page whose entry says that it may hold one. */
    @Nullable
    Change last(Predicate<Entry> mayHold, Predicate<Change> fits) {
        Change inTail = lastIn(tail, fits);
        return inTail != null
                ? inTail
                : directory.lastAnswer(mayHold, entry -> {
                    if (searched == null || !entry.equals(searched.entry())) {
                        searched = read(entry);
                    }
                    return lastIn(searched.page(), fits);
                });
    }

    /** The last change that fits, up to a moment. */
    @Nullable
    Change lastUpTo(Moment moment, Predicate<Change> fits) {
        return last(
                entry -> !entry.first().moment().isAfter(moment),
                change -> !change.position().moment().isAfter(moment) && fits.test(change));
    }

    /** Puts any number of pages in the place of one. In the place of the tail, the last of them is the new tail. */
    void replace(Held old, List<Draft> drafts) {
        searched = null;
        if (!old.isTail()) {
            shelve(old.entry(), drafts);
            return;
        }
        tail = drafts.isEmpty() ? Page.EMPTY : drafts.get(drafts.size() - 1).page();
        if (drafts.size() > 1) {
            shelve(null, drafts.subList(0, drafts.size() - 1));
        } else if (drafts.isEmpty() && !directory.isEmpty()) {
            Entry last = Objects.requireNonNull(directory.lastAnswer(any -> true, entry -> entry));
            tail = shelf.get(last.id());
            shelve(last, List.of());
        }
    }

    /** Works the pages' starts and the directory's entries out again, after the rules have changed. */
    void rederive() {
        tailOpening = null;
        Walk walk = new Walk(rules, Pruned.NONE, Fold.START, null, version -> {});
        for (Held held = first(); held.entry() != null; held = after(held)) {
            Entry entry = held.entry();
            Page page = new Page(walk.fold(), held.page().changes());
            if (!page.start().equals(held.page().start())) {
                shelf.put(entry.id(), page);
            }
            directory.replace(entry, List.of(entryOf(entry.id(), new Draft(page, walk.take(page.changes())))));
        }
        tail = new Page(walk.fold(), tail.changes());
    }

    private void shelve(@Nullable Entry old, List<Draft> drafts) {
        if (old != null && drafts.isEmpty()) {
            shelf.remove(old.id());
        }
        List<Entry> entries = new ArrayList<>(drafts.size());
        for (Draft draft : drafts) {
            long id = old != null && entries.isEmpty() ? old.id() : newId();
            shelf.put(id, draft.page());
            entries.add(entryOf(id, draft));
        }
        directory.replace(old, entries);
        tailOpening = null;
    }

    private Entry entryOf(long id, Draft draft) {
        List<Position> lowest = rules.reaches().isEmpty()
                ? List.of()
                : LogOrder.lowest(
                        draft.page().changes().stream().map(Change::position).filter(position -> rules.reaches()
                                .containsKey(position.place().input())));
        return new Entry(firstOf(draft.page()), id, draft.boundary(), lowest);
    }

    private static @Nullable Change lastIn(Page page, Predicate<Change> fits) {
        for (int i = page.changes().size() - 1; i >= 0; i--) {
            if (fits.test(page.changes().get(i))) {
                return page.changes().get(i);
            }
        }
        return null;
    }

    private Held read(@Nullable Entry entry) {
        return new Held(entry, entry == null ? tail : shelf.get(entry.id()));
    }

    private long newId() {
        return ++lastId;
    }

    /** Only a tail with no page before it can be empty, and that is never asked. */
    private static Position firstOf(Page page) {
        return page.changes().get(0).position();
    }
}
