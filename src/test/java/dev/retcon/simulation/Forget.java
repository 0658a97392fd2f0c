package dev.retcon.simulation;

import dev.retcon.mend.erase.EraseRequest.Kind;
import dev.retcon.reference.Model;

/** Erases a key without {@code --until}, blocks it, or unblocks it. */
record Forget(String table, String key, Kind kind) implements Operation {
    @Override
    public void apply(Simulation simulation) {
        // The model has a new table inherit when it is added, and the job only at its first start.
        boolean liftsForHeir =
                kind == Kind.UNBLOCK && !simulation.listedTables().stream().allMatch(ExpectedTable::hasRun);
        if (simulation.listed.contains(table)
                && !liftsForHeir
                && isReachKnown(simulation, simulation.tables.get(table))) {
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

    /**
     * It is left open whether an erase reaches as far as a change that an earlier one has kept out of the state, or as one that a
     * rebuild rejects before the job has carried the erase out.
     */
    private boolean isReachKnown(Simulation simulation, ExpectedTable expected) {
        boolean numbers = expected.settings().table().path("time_type").asText().equals("number");
        return !expected.model().survivors().lostTrackOf(key)
                && !(numbers && simulation.isInMidOperation() && expected.wasEdited());
    }
}
