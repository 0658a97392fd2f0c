package dev.retcon.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.reference.Settings;
import dev.retcon.simulation.Operation.AtOnce;
import dev.retcon.simulation.Operation.EraseKey;
import dev.retcon.simulation.Operation.Expire;
import dev.retcon.simulation.Operation.Restore;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The simulation's operations through the real job and commands. A start takes seconds, so several share each. */
class SimulationIT {
    private static final String TABLE = """
            key: [id]
            columns: {id: long, tier: string, name: string, note: string, home: json, tags: json}
            inputs:
              - topic: NAME.live
                time: t
                sequence: [seq]
                delete_when: {op: delete}
                restore_when: {op: restore}
                erase_when: {op: erase}
                truncate_when: {op: truncate}
              - topic: NAME.nightly
                rows: extract
                exclude: [taken, seq]
                delete_when: {op: delete}
                restore_when: {op: restore}
                erase_when: {op: erase}
            """;

    @TempDir
    Path folder;

    @Test
    void theRealJobAndItsCommandsGiveTheModelsTables() {
        RealJob job = new RealJob(folder);
        Settings settings = Settings.of(TABLE.replace("NAME", job.name()));
        Simulation simulation = new Simulation(job, settings, System.currentTimeMillis());
        Author author = new Author(simulation, new Random(Long.getLong("simulation.seed", 1)));

        simulation.run(atOnce(
                author.send(80),
                new Restore(2, 0),
                new AddTable("u", Edits.withSpareInput(settings), Simulation.FIRST_TABLE),
                author.send(20),
                new TakeBack(TakeBack.By.OFFSETS, 70, 95, null, null)));
        simulation.run(atOnce(
                author.edit(Edits::withRankToggled),
                new TakeBack(TakeBack.By.ARRIVAL, 10, 20, null, null),
                new EraseKey("u", simulation.keysOf("u").get(0), 4),
                author.send(20)));
        Settings narrower = Edits.withColumnToggled(simulation.tables.get("u").settings(), "tags", "json");
        simulation.run(atOnce(
                new Expire(40),
                new TakeBack(
                        TakeBack.By.ARRIVAL, 30, 45, "u", simulation.keysOf("u").get(1)),
                author.edit(present -> narrower),
                new TakeBack(TakeBack.By.LOAD, 100, 119, null, null),
                author.send(20)));

        simulation.run(atOnce(
                new PruneTable("u", 5), new TakeBack(TakeBack.By.ARRIVAL, 120, 130, null, null), author.send(20)));

        assertThat(simulation.tables.get("u").model().prunes().any()).isTrue();
        assertThat(simulation.tables.get("u").settings())
                .as("the rebuild was not refused")
                .isEqualTo(narrower);
        assertThat(simulation.tables.get("u").model().history()).isNotEmpty();
    }

    private static Operation atOnce(Operation... operations) {
        return new AtOnce(List.of(operations));
    }
}
