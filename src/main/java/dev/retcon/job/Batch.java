package dev.retcon.job;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.orders.Undo;
import dev.retcon.state.StateKey;
import java.util.List;

/**
 * What one visit to a key brings.
 *
 * @param changes those that have come since the last checkpoint, in the order of their arrival
 * @param undos those that have yet to reach the key's stored changes
 */
record Batch(StateKey key, List<Change> changes, List<Undo> undos) {
    Batch(StateKey key, List<Change> changes) {
        this(key, changes, List.of());
    }

    boolean isUndone(Change stored) {
        return undos.stream().anyMatch(undo -> undo.covers(key, stored));
    }
}
