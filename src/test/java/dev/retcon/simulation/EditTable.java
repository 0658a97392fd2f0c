package dev.retcon.simulation;

import dev.retcon.engine.model.Refusal;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.reference.Settings;
import java.util.List;
import java.util.Map;

/** Gives a table other settings, and does what the product says that this needs: a restart or a rebuild. */
record EditTable(String table, Settings settings) implements Operation {
    @Override
    public void apply(Simulation simulation) {
        if (!simulation.listed.contains(table)) {
            return;
        }
        ExpectedTable expected = simulation.tables.get(table);
        if (wouldInherit(simulation, expected)
                || !settings.topics().containsAll(expected.settings().topics())) {
            return;
        }
        SettingsEdit edit =
                new SettingsEdit(table, recorded(simulation, expected.settings()), recorded(simulation, settings));
        if (isRefused(() -> edit.requirePrunedSourcesKept(expected.model().prunes()::any))) {
            return;
        }
        simulation.writeJobFile(Map.of(table, settings));
        boolean rebuilds = isRefused(edit::requireAllowed);
        if (rebuilds && isRefused(() -> simulation.product.rebuild(table))) {
            simulation.writeJobFile();
            return;
        }
        expected.edit(settings);
        if (rebuilds) {
            expected.rebuild();
        }
    }

    /** The model does not know how a new input of an old table omits the records that another table has erased, nor what a new table inherits from it. */
    private boolean wouldInherit(Simulation simulation, ExpectedTable expected) {
        List<String> added = settings.topics().stream()
                .filter(topic -> !expected.settings().topics().contains(topic))
                .toList();
        return !added.isEmpty()
                && simulation.tables.values().stream()
                        .anyMatch(other -> !other.hasRun()
                                || (other != expected
                                        && other.model().survivors().hasCommandsOnNumbers())
                                || other.settings().topics().stream().anyMatch(added::contains));
    }

    private RecordedTable recorded(Simulation simulation, Settings of) {
        return simulation.jobFile(Map.of(table, of)).settings().get(table);
    }

    private static boolean isRefused(Runnable command) {
        try {
            command.run();
            return false;
        } catch (Refusal refusal) {
            return true;
        }
    }
}
