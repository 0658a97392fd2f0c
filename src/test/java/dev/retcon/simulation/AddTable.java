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
        if (!simulation.tables.containsKey(table)
                && !simulation.blocksDiffer()
                && !losesInput
                && others.stream().allMatch(other -> isLegacyKnown(simulation, other))) {
            ExpectedTable heir = simulation.add(table, settings);
            others.forEach(heir::inherit);
            simulation.listed.removeIf(name -> name.equals(replacing));
            simulation.writeJobFile();
        }
    }

    /**
     * A new table knows no expired merge, so an erase that the earlier table has yet to pass on does not reach the merged
     * ids. And in a topic that the earlier table never read, only a key's last erase drops the changes that were waiting.
     */
    private boolean isLegacyKnown(Simulation simulation, ExpectedTable earlier) {
        boolean missesMerge = simulation.isInMidOperation()
                && earlier.model().hasMerges()
                && simulation.log.entries().stream().anyMatch(entry -> simulation.log.hasExpired(entry.logged()));
        boolean missesWaiting = settings.waits()
                && !earlier.settings().topics().containsAll(settings.topics())
                && earlier.model().survivors().hasRepeatedErases();
        return !missesMerge && !missesWaiting;
    }
}
