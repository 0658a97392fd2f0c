package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Opening;
import dev.retcon.engine.model.Version;
import dev.retcon.engine.rules.Rules;
import dev.retcon.engine.timeline.Pages.Held;
import dev.retcon.engine.timeline.prune.Pruned;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The versions that the stored pages give, from the one under way at some page onward. It reads only as far as asked. */
final class StoredVersions {
    private final Pages pages;
    private final Queue<Version> ready = new ArrayDeque<>();
    private final Walk walk;
    private Held page;

    StoredVersions(Rules rules, Pruned pruned, Pages pages, Held from, @Nullable Opening opening) {
        this(rules, pruned, pages, from, from.page(), opening);
    }

    /** @param rest the part of that page at which to begin, with the fold up to there */
    StoredVersions(Rules rules, Pruned pruned, Pages pages, Held from, Page rest, @Nullable Opening opening) {
        this.pages = pages;
        this.page = from;
        this.walk = new Walk(rules, pruned, rest.start(), opening, ready::add);
        fold(rest);
    }

    /** The next version, whole; null if there is none. */
    @Nullable
    Version peek() {
        while (ready.isEmpty() && !page.isTail()) {
            page = pages.nextWithBoundary(page);
            walk.skipTo(page.page().start());
            fold(page.page());
        }
        return ready.peek();
    }

    /** Moves past the version that {@link #peek} gave. */
    void advance() {
        ready.remove();
    }

    private void fold(Page part) {
        walk.take(part.changes());
        if (page.isTail()) {
            walk.finish();
        }
    }
}
