package dev.retcon.engine.orders;

import dev.retcon.engine.timeline.prune.Horizon;
import java.io.Serializable;
import java.util.Objects;

/**
 * Sets a table's horizon.
 *
 * @param time in the unit of the table's times
 */
public record Prune(String id, long at, String table, long time) implements Order, Serializable {
    public Prune {
        Objects.requireNonNull(id);
        Objects.requireNonNull(table);
    }

    public Horizon horizon() {
        return new Horizon(time, at);
    }
}
