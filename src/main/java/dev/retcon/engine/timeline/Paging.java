package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.Literal;
import dev.retcon.engine.model.Members;
import dev.retcon.engine.timeline.Pages.Draft;
import dev.retcon.engine.timeline.rows.SourceRow;
import dev.retcon.engine.timeline.rows.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * How large pages and directory nodes grow. Stored timelines can be read under any sizes.
 *
 * @param pageSize in small changes; a large change counts as several
 * @param fanOut the most entries in a node, at least 2
 * @param share the least size of a page's changes, as a fraction of the size of its start. Each start copies the whole
 *     row, so without this the state would grow with the row's size times the number of changes
 */
public record Paging(int pageSize, int fanOut, double share) {
    public static final Paging DEFAULT = new Paging(32, 32, 1.0 / 8);

    private static final int POSITION_BYTES = 16;

    private static final int SMALL_CHANGE_BYTES = 1024;

    /**
     * Cuts changes into pages. The last page gets at least half a page's worth, so that a change a few steps late still
     * falls into the tail.
     */
    List<List<Change>> cut(List<Change> changes) {
        long left = 0;
        for (Change change : changes) {
            left += weight(change);
        }
        List<List<Change>> pages = new ArrayList<>(1);
        int start = 0;
        long filled = 0;
        for (int i = 0; i < changes.size() && left > pageSize / 2; i++) {
            if (filled >= pageSize) {
                pages.add(changes.subList(start, i));
                start = i;
                filled = 0;
            }
            int weight = weight(changes.get(i));
            filled += weight;
            left -= weight;
        }
        if (start < changes.size()) {
            pages.add(changes.subList(start, changes.size()));
        }
        return pages;
    }

    /** Joins neighbours until each page has changes enough for its start. The last may have half as much. */
    List<Draft> join(List<Draft> drafts) {
        if (drafts.size() < 2) {
            return drafts;
        }
        List<Integer> starts = new ArrayList<>();
        double wanted = 0;
        long filled = 0;
        for (int i = 0; i < drafts.size(); i++) {
            if (filled >= wanted) {
                starts.add(i);
                wanted = wanted(drafts.get(i).page());
                filled = 0;
            }
            filled += filled(drafts.get(i).page());
        }
        if (filled < wanted / 2 && starts.size() > 1) {
            starts.remove(starts.size() - 1);
        }
        starts.add(drafts.size());
        List<Draft> joined = new ArrayList<>();
        for (int i = 1; i < starts.size(); i++) {
            joined.add(Draft.of(drafts.subList(starts.get(i - 1), starts.get(i))));
        }
        return joined;
    }

    /** Whether the page has too few changes for its start, and had better join the next. */
    boolean isLight(Page page) {
        return filled(page) < wanted(page) / 2;
    }

    private double wanted(Page page) {
        return share
                * Math.max(bytes(page.start().settled()), bytes(page.start().latest()));
    }

    private static long filled(Page page) {
        long bytes = 0;
        for (Change change : page.changes()) {
            bytes += POSITION_BYTES + bytes(change.patch());
        }
        return bytes;
    }

    private static int weight(Change change) {
        return 1 + bytes(change.patch()) / SMALL_CHANGE_BYTES;
    }

    private static int bytes(Step step) {
        return step.rows().stream().map(SourceRow::row).mapToInt(Paging::bytes).sum();
    }

    private static int bytes(Members<?> members) {
        int bytes = 0;
        for (int i = 0; i < members.size(); i++) {
            bytes += members.name(i).length();
            if (members.value(i) instanceof Literal literal) {
                bytes += literal.json().length;
            } else if (members.value(i) instanceof Members<?> inner) {
                bytes += bytes(inner);
            } else if (members.value(i) instanceof Edit.TextDiff diff) {
                bytes += diff.diff().length();
            }
        }
        return bytes;
    }
}
