package dev.retcon.simulation;

/**
 * Derives the outputs from the state. They must equal the model before and after, so a real repair would find nothing. In
 * mid-sweep it finishes an edit, and the job must then write none of its corrections again.
 */
record RepairAll() implements Operation {
    @Override
    public void apply(Simulation simulation) {
        simulation.product.repair();
    }
}
