package dev.retcon.cli.print;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What late events did to one key's past at one moment.
 *
 * @param causes as far as the log tells them
 * @param erasedUntil for an erase, which has no rewrites
 * @param prunedBefore for a prune, which has none either
 */
record Correction(
        Literal recordedAt,
        List<Rewrite> rewrites,
        List<String> causes,
        @Nullable Literal erasedUntil,
        @Nullable Literal prunedBefore) {
    /** The same with only some of its rewrites. */
    Correction keeping(Predicate<Rewrite> kept) {
        return new Correction(recordedAt, rewrites.stream().filter(kept).toList(), causes, erasedUntil, prunedBefore);
    }

    /** A version was put in (no before), taken out (no after) or changed. */
    record Rewrite(@Nullable Cells before, @Nullable Cells after) {
        /** Either side, for what they share. */
        Cells version() {
            return Objects.requireNonNull(after != null ? after : before);
        }
    }
}
