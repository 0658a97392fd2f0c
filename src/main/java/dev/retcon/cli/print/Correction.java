package dev.retcon.cli.print;

import dev.retcon.engine.model.Literal;
import dev.retcon.output.Cells;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What late events did to one key's past at one moment.
 *
 * @param erasedUntil for an erase, which has no rewrites
 */
record Correction(
        Literal recordedAt,
        List<Rewrite> rewrites,
        @Nullable Literal erasedUntil) {
    /** A version was put in (no before), taken out (no after) or changed. */
    record Rewrite(@Nullable Cells before, @Nullable Cells after) {}
}
