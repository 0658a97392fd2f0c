package dev.retcon.engine.timeline.report;

import dev.retcon.engine.model.Row;
import dev.retcon.engine.model.Version;
import org.jspecify.annotations.Nullable;

/**
 * Receives what a visit does to one key's tables, piece by piece, so that a long correction is never held in memory.
 * History comes first, in an order in which no two versions ever overlap, and then the current row. A notice of an erase
 * or a prune follows the rows that it has taken back.
 */
public interface Corrections {
    /** For a caller that only wants the timeline. */
    Corrections UNHEARD = new Corrections() {
        @Override
        public void history(@Nullable Version before, @Nullable Version after, Cause cause) {}

        @Override
        public void current(@Nullable Row before, @Nullable Row after, Cause cause) {}

        @Override
        public void forgot(long time, Cause cause) {}
    };

    /** A version comes (no before), goes (no after), or changes and keeps its start. Only in an edit can the two be equal. */
    void history(@Nullable Version before, @Nullable Version after, Cause cause);

    /** The current row comes, goes or changes. */
    void current(@Nullable Row before, @Nullable Row after, Cause cause);

    /** All up to and including this time was erased, or all that starts before it was pruned. */
    void forgot(long time, Cause cause);

    /** What receives an edit, in which each {@code before} was written under the settings of this earlier edition. */
    default Corrections since(int edition) {
        return this;
    }

    /** What receives the corrections of a key that stays at this earlier edition. */
    default Corrections under(int edition) {
        return this;
    }
}
