package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Erasure;
import dev.retcon.engine.model.Opening;
import dev.retcon.engine.timeline.prune.Pruned;
import org.jspecify.annotations.Nullable;

/**
 * The one value that every change reads and writes. A key with few changes has nothing else.
 *
 * @param rules a fingerprint of the rules under which the pages' starts, {@code tailOpening} and the directory were derived
 * @param edition the number of the settings that its rows in the outputs were written under
 * @param root the directory's top node, or 0 if there is none
 * @param lastId the highest id that a page or node has been given
 * @param tail the newest changes
 * @param tailOpening of the version under way at the start of the tail, if that has been looked up
 */
public record Head(
        int rules,
        int edition,
        Erasure erasure,
        Pruned pruned,
        long root,
        long lastId,
        Page tail,
        @Nullable Opening tailOpening) {
    static final long NO_DIRECTORY = 0;

    /** Of a key that holds nothing yet, under whatever rules it will get. */
    public static final Head UNRULED = empty(0, 0);

    static Head empty(int rules, int edition) {
        return new Head(rules, edition, Erasure.NONE, Pruned.NONE, NO_DIRECTORY, 0, Page.EMPTY, null);
    }

    public Head with(Pruned other) {
        return new Head(rules, edition, erasure, other, root, lastId, tail, tailOpening);
    }

    public boolean isErased() {
        return !erasure.equals(Erasure.NONE);
    }
}
