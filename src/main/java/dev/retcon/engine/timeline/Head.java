package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Position;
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
        @Nullable Erasure erasure,
        long root,
        long lastId,
        Page tail,
        @Nullable Opening tailOpening) {
    static final long NO_DIRECTORY = 0;

    static Head empty(int rules) {
        return new Head(rules, null, NO_DIRECTORY, 0, Page.EMPTY, null);
    }

    boolean hasErased(Position position) {
        return erasure != null && erasure.covers(position);
    }
}
