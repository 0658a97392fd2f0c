package dev.retcon.simulation;

import dev.retcon.reference.Logged;
import dev.retcon.reference.Model;
import dev.retcon.reference.Settings;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Adds a table, which reads its inputs from their start.
 *
 * @param replacing a table that leaves the job file, which makes it a rename
 */
record AddTable(String table, Settings settings, @Nullable String replacing) implements Operation {
    /** A new table does not yet learn of erases that are not among its records, so the erased key returns there. */
    private static final boolean LEAVE_OUT_NEW_TABLES_AFTER_AN_ERASE = true;

    @Override
    public void apply(Simulation simulation) {
        List<ExpectedTable> others = List.copyOf(simulation.tables.values());
        Predicate<Logged> unreadable = erase -> erase.topic().isEmpty() || simulation.log.hasExpired(erase);
        if (LEAVE_OUT_NEW_TABLES_AFTER_AN_ERASE
                && others.stream().anyMatch(other -> other.model().hasErase(unreadable))) {
            return;
        }
        if (!simulation.tables.containsKey(table)) {
            Model model = simulation.add(table, settings).model();
            others.forEach(other -> model.addErasesOf(other.model(), unreadable));
            simulation.listed.removeIf(name -> name.equals(replacing));
            simulation.writeJobFile();
        }
    }
}
