package dev.retcon.job;

import dev.retcon.model.Change;
import dev.retcon.state.StateKey;
import java.util.List;

/** The changes of one key that have come since the last checkpoint, in the order of their arrival. */
record Batch(StateKey key, List<Change> changes) {}
