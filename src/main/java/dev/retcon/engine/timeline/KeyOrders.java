package dev.retcon.engine.timeline;

import dev.retcon.engine.model.Change;
import dev.retcon.engine.timeline.ends.KeyCloses;
import dev.retcon.engine.timeline.prune.Horizon;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the standing orders mean for one key.
 *
 * @param undoOf the id of the undo that takes a stored change back; null if there is none
 * @param undoing whether that undo has had its turn among the orders already, and its sweep is still on its way
 * @param prune the id of the order that has set the horizon
 */
public record KeyOrders(
        KeyCloses closes,
        Function<Change, @Nullable String> undoOf,
        Predicate<Change> undoing,
        Horizon horizon,
        String prune) {
    public static final KeyOrders NONE =
            new KeyOrders(KeyCloses.NONE, change -> null, change -> false, Horizon.NONE, "");
}
