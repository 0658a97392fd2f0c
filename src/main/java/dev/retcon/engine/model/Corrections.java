package dev.retcon.engine.model;

import org.jspecify.annotations.Nullable;

/**
 * Receives what a batch of changes does to one key's tables, piece by piece, so that a long correction is never held
 * in memory. History comes first, in an order in which no two versions ever overlap; then the current row; then the
 * erase. Where {@code erasing} is true, what is taken back may hold erased values, which must not be written again.
 */
public interface Corrections {
    /** For a caller that only wants the timeline. */
    Corrections UNHEARD = new Corrections() {
        @Override
        public void history(@Nullable Version before, @Nullable Version after, boolean erasing) {}

        @Override
        public void current(@Nullable Row before, @Nullable Row after, boolean erasing) {}

        @Override
        public void erased(long time) {}
    };
    /** A version comes (no before), goes (no after), or changes and keeps its start. The two are never equal. */
    void history(@Nullable Version before, @Nullable Version after, boolean erasing);

    /** The current row comes, goes or changes. The two are never equal. */
    void current(@Nullable Row before, @Nullable Row after, boolean erasing);

    /** Everything up to and including {@code time} was erased. */
    void erased(long time);
}
