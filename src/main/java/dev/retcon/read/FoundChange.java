package dev.retcon.read;

import dev.retcon.engine.model.Change;
import org.jspecify.annotations.Nullable;

/**
 * One change of a key, as it was read.
 *
 * @param file the file that it was loaded from, with the line if that is known
 * @param undoneBy the id of an order that takes it back
 * @param unread whether the job has yet to read it
 */
record FoundChange(
        Change change, @Nullable String file, @Nullable String undoneBy, boolean unread) {}
