package dev.retcon.mend.rebuild.steps;

import java.util.function.Consumer;

/** A step that takes sorted input, and so holds only the record or the key that it is working on. For one thread. */
public interface SortedStep<T> {
    void take(T next);

    /** Is called after the last input, to hand on what the step still holds. */
    void finish();

    /** Where a step's results go. */
    record Results<R>(Consumer<R> next, Consumer<Finding> findings, Tally.Counter tallies) {}
}
