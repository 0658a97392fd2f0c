package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Erasure;
import org.jspecify.annotations.Nullable;

/**
 * The one value that every change reads and writes. A key with few changes has nothing else.
 *
 * @param rules a fingerprint of the rules under which {@code tailOpening} and the directory's boundaries were derived
 * @param root the directory's top node, or 0 if there is none
 * @param lastId the highest id that a page or node has been given
 * @param tail the newest changes
 * @param tailOpening of the version under way at the start of the tail, if that has been looked up
 */
public record Head(
        int rules,
        Erasure erasure,
        long root,
        long lastId,
        Page tail,
        @Nullable Opening tailOpening) {
    static final long NO_DIRECTORY = 0;

    static Head empty(int rules) {
        return new Head(rules, Erasure.NONE, NO_DIRECTORY, 0, Page.EMPTY, null);
    }

    public boolean isErased() {
        return !erasure.equals(Erasure.NONE);
    }
}
