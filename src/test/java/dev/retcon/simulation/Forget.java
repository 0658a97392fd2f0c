package dev.retcon.simulation;

import dev.retcon.mend.erase.EraseRequest.Kind;
import dev.retcon.reference.Model;

/** Erases a key without {@code --until}, blocks it, or unblocks it. */
record Forget(String table, String key, Kind kind) implements Operation {
    @Override
    public void apply(Simulation simulation) {
        // Whether an erase reaches as far as a change that an earlier one has kept out of the state is left open.
        if (simulation.listed.contains(table)
                && !simulation.tables.get(table).model().lostTrackOf(key)) {
            simulation.tick();
            simulation.product.erase(table, key, kind, null);
            Model model = simulation.tables.get(table).model();
            if (kind == Kind.UNBLOCK) {
                model.unblock(key);
            } else {
                model.forget(key, kind == Kind.BLOCK, simulation.now(), simulation.now());
            }
        }
    }
}
