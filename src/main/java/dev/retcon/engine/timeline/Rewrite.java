package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Pages.Draft;
import dev.retcon.engine.timeline.Pages.Held;
import dev.retcon.engine.timeline.prune.Pruned;
import dev.retcon.engine.timeline.rows.Fold;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites neighbouring pages, from the one that a change belongs in to the first that comes out as it was. The old
 * versions are read from the same pages; that is safe since the diff is always taken past a page before it is replaced.
 */
final class Rewrite {
    private final Rules rules;
    private final Paging paging;
    private final Pages pages;
    private final Arrivals arrivals;
    private final Held from;
    private final Diff diff;
    private final Walk walk;
    private final Pruned pruned;
    /** Whether an erase has taken the pinned opening away. Versions may then differ where no change does. */
    private final boolean unpinned;
    /** What is left of the pages before, if it is too light to be a page. It goes ahead of the next one's changes. */
    private List<Draft> carried = List.of();

    /** The changes that the page in hand is to have, cut into new pages. */
    private List<List<Change>> cuts;

    /** The changes at the start of the next new page that are folded already. Only the first page has any. */
    private Draft folded;

    /** @param was what the old versions were pruned to. It differs from {@code pruned} only if an erase takes the pin away */
    Rewrite(
            Rules rules,
            Paging paging,
            Pages pages,
            Arrivals arrivals,
            Held from,
            Pruned was,
            Pruned pruned,
            Diff.Listener out) {
        this.pruned = pruned;
        this.unpinned = !was.equals(pruned);
        this.rules = rules;
        this.paging = paging;
        this.pages = pages;
        this.arrivals = arrivals;
        this.from = from;
        this.cuts = cut(from);

        // The old and the new versions agree up to the first difference. That part is folded once, for both.
        List<Change> stored = from.page().changes();
        int same = unpinned || cuts.isEmpty() ? 0 : sameAtStart(stored, cuts.get(0));
        Walk both = new Walk(rules, pruned, from.page().start(), pages.openingBefore(from), version -> {});
        Page shared = new Page(from.page().start(), stored.subList(0, same));
        this.folded = new Draft(shared, both.take(shared.changes()));
        Page rest = new Page(both.fold(), stored.subList(same, stored.size()));
        this.diff = new Diff(rules, new StoredVersions(rules, was, pages, from, rest, both.opening()), out);
        this.walk = new Walk(rules, pruned, both.fold(), both.opening(), diff::accept);
    }

    void run() {
        Held page = from;
        while (!page.isTail()) {
            Held next = pages.after(page);
            List<Draft> drafts = refold();
            // All removals go in one pass, or a version between two of them would be written twice.
            boolean last = walk.fold().equals(next.page().start())
                    && !arrivals.anyBefore(pages.end(next))
                    && !arrivals.anyToRemove()
                    && !(unpinned && walk.fold().settled().time() <= pruned.through())
                    // A page of void changes leaves the fold as it was, though the erase goes further.
                    && !arrivals.isErased(next.page().changes().get(0));
            boolean light =
                    !last && drafts.size() == 1 && paging.isLight(drafts.get(0).page());
            carried = light ? drafts : List.of();
            replaceShelved(page, light ? List.of() : drafts);
            if (last) {
                finishVersionUnderWay(next);
                return;
            }
            page = next;
            cuts = cut(page);
        }
        List<Draft> drafts = refold();
        walk.finish();
        diff.finish();
        pages.replace(page, drafts);
    }

    private void replaceShelved(Held page, List<Draft> drafts) {
        // An erase or a removal can leave the walk behind the page's old end.
        List<Change> old = page.page().changes();
        long reached = Math.max(
                walk.fold().latest().time(), old.get(old.size() - 1).position().time());
        Opening underWay = walk.opening();
        Fold fold = walk.fold();
        diff.catchUp(
                reached,
                start -> start == fold.latest().time()
                        || (underWay != null
                                && (start == underWay.from()
                                        || start == pruned.opening(underWay).from()))
                        || pruned.mayYetOpen(start, fold.settled().time()));
        pages.replace(page, drafts);
    }

    private List<List<Change>> cut(Held page) {
        return paging.cut(arrivals.mergeInto(page.page().changes(), pages.end(page)));
    }

    @SuppressWarnings("ReferenceEquality") // A stored change that stays is the very same object.
    private static int sameAtStart(List<Change> stored, List<Change> merged) {
        int same = 0;
        while (same < Math.min(stored.size(), merged.size()) && stored.get(same) == merged.get(same)) {
            same++;
        }
        return same;
    }

    private List<Draft> refold() {
        List<Draft> drafts = new ArrayList<>(carried);
        for (List<Change> changes : cuts) {
            boolean boundary = walk.take(changes.subList(folded.page().changes().size(), changes.size()));
            drafts.add(new Draft(new Page(folded.page().start(), changes), folded.boundary() || boundary));
            folded = new Draft(new Page(walk.fold(), List.of()), false);
        }
        return paging.join(drafts);
    }

    /** From here on the pages are as they were, but the version under way may have a new start. */
    private void finishVersionUnderWay(Held next) {
        Version version =
                walk.opening() == null ? null : new StoredVersions(rules, pruned, pages, next, walk.opening()).peek();
        if (version != null) {
            diff.accept(version);
        }
        if (version != null && version.current()) {
            // Under keep_first, another start can give the current row other values.
            diff.finish();
        }
    }
}
