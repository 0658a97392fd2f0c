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
        if (!simulation.tables.containsKey(table) && !simulation.blocksDiffer()) {
            List<ExpectedTable> others = List.copyOf(simulation.tables.values());
            ExpectedTable heir = simulation.add(table, settings);
            others.forEach(heir::inherit);
            simulation.listed.removeIf(name -> name.equals(replacing));
            simulation.writeJobFile();
        }
    }
}
