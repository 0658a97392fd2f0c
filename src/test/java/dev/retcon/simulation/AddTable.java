package dev.retcon.simulation;

import dev.retcon.reference.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a table, which reads its inputs from their start. It inherits the erases of all earlier ones, since they share a key.
 *
 * @param replacing a table that leaves the job file, which makes it a rename
 */
record AddTable(String table, Settings settings, @Nullable String replacing) implements Operation {
    @Override
    public void apply(Simulation simulation) {
        List<ExpectedTable> others = List.copyOf(simulation.tables.values());
        // The job never learns of an input that leaves the job file before its first start, but the model would.
        boolean losesInput =
                others.stream().anyMatch(other -> other.name.equals(replacing) && other.hasUnstartedInput());
        if (!simulation.tables.containsKey(table) && !simulation.blocksDiffer() && !losesInput) {
            ExpectedTable heir = simulation.add(table, settings);
            others.forEach(heir::inherit);
            simulation.listed.removeIf(name -> name.equals(replacing));
            simulation.writeJobFile();
        }
    }
}
