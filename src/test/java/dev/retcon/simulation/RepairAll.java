package dev.retcon.simulation;

/**
 * Corrects the outputs by the state. On its own it must find nothing. In mid-sweep it finishes an edit, and the job must
 * then write none of its corrections again.
 */
record RepairAll() implements Operation {
    @Override
    public void apply(Simulation simulation) {
        simulation.product.repair();
    }

    @Override
    public void checkWrites(TableReader reader) {
        reader.checkNoDetours(0);
    }
}
