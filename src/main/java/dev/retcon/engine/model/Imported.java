package dev.retcon.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that was read with {@code until}, as its start and its end both name it.
 *
 * @param sequence the row's own. Formats 1 and 2 stored none, so no later row of the same start replaces their ends
 * @param lastSeen the row's end under {@code valid_to: last_seen}; null for any other row, and in formats 1 and 2
 */
public record Imported(
        Moment start, List<Ordinal> sequence, @Nullable Long lastSeen) implements Change.Detail {
    /** Whether the other is a newer statement of this very row. */
    public boolean isRevisedBy(Imported other) {
        return start.equals(other.start)
                && !sequence.isEmpty()
                && Position.compareSequences(sequence, other.sequence) < 0;
    }

    /** Whether it starts later than the other, and was seen at least as long. */
    public boolean outlasts(Imported other) {
        return lastSeen != null && other.lastSeen != null && start.isAfter(other.start) && lastSeen >= other.lastSeen;
    }
}
