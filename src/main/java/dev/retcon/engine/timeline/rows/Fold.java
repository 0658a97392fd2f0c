package dev.retcon.engine.timeline.rows;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.rules.Sources;

/**
 * All that the changes up to some point mean for those after it. It says nothing of where the version began, so two
 * folds are equal again soon after a late change, even within a long version.
 *
 * @param settled the last step that is known to be whole
 * @param latest the step after it, which more changes of the same time may still join; the same step if there is none
 */
public record Fold(Step settled, Step latest) {
    public static final Fold START = new Fold(Step.NONE, Step.NONE);

    public boolean isSettledBy(Change change) {
        return change.position().time() != latest.time();
    }

    public Fold then(Change change, Sources sources) {
        return new Fold(isSettledBy(change) ? latest : settled, latest.then(change, sources));
    }
}
