package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.timeline.rows.Fold;
import java.util.List;

/**
 * A run of a key's changes, in order.
 *
 * @param start the fold of all earlier changes, so that the page can be read without them
 */
public record Page(Fold start, List<Change> changes) {
    static final Page EMPTY = new Page(Fold.START, List.of());
}
