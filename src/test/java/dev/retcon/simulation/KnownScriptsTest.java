package dev.retcon.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.TableKey;
import dev.retcon.engine.timeline.Paging;
import dev.retcon.reference.Event;
import dev.retcon.reference.Settings;
import dev.retcon.simulation.Operation.EraseKey;
import dev.retcon.simulation.Operation.RebuildTable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Short scripts that have shown a fault once. The simulation holds the tables against the model after each step. */
class KnownScriptsTest {
    private static final Settings TABLE = Settings.of("""
            key: [id]
            time_type: number
            columns: {id: long, tier: string}
            inputs: [{topic: in, time: t}]
            """);

    private final MemoryJob job = new MemoryJob(new Paging(4, 2, 0));
    private Simulation simulation;
    private Author author;

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = "{\"id\":1}")
    void anUndoReachesARecordThatANewColumnRejects(@Nullable String key) {
        start(TABLE);
        send("{\"id\":1,\"t\":1,\"tier\":\"gold\"}", "{\"id\":1,\"t\":2,\"tier\":\"wrong\",\"rank\":\"high\"}");
        simulation.run(new EditTable("t", Edits.withRankToggled(TABLE)));

        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 1, 1, "t", key));

        assertThat(current()).containsExactly("{\"id\":1,\"tier\":\"gold\",\"rank\":null}");
    }

    @Test
    void anEditDoesNotWriteAgainWhatAnEraseIsAboutToTake() {
        start(TABLE);
        send("{\"id\":1,\"t\":1,\"tier\":\"secret\"}", "{\"id\":2,\"t\":1,\"tier\":\"gold\"}");

        new EditTable("t", Edits.withRankToggled(TABLE)).apply(simulation);
        new EraseKey("t", "{\"id\":1}", 5).apply(simulation);

        assertThat(job.settle().records())
                .filteredOn(record -> record.value() != null)
                .map(record -> new String(record.value(), StandardCharsets.UTF_8))
                .anyMatch(value -> value.contains("gold"))
                .noneMatch(value -> value.contains("secret"));
    }

    @Test
    void aKeyThatAnUndoEmptiesLosesItsHeadUnlessItIsErased() {
        start(TABLE);
        send("{\"id\":1,\"t\":5}", "{\"id\":2,\"t\":5}", "{\"id\":3,\"t\":5}");
        simulation.run(new EraseKey("t", "{\"id\":2}", 1));

        simulation.run(new TakeBack(TakeBack.By.OFFSETS, 0, 1, null, null));

        assertThat(job.keys()).map(TableKey::text).containsExactly("t[2]", "t[3]");
    }

    @Test
    void aRebuildKeepsTheScopesOfAnExtract() {
        start(Settings.of("""
                key: [region, id]
                time_type: number
                inputs: [{topic: in, rows: extract, scope: [region], exclude: [taken]}]
                """));
        send(
                "{\"region\":\"north\",\"id\":1,\"taken\":1}",
                "{\"region\":\"south\",\"id\":1,\"taken\":1}",
                "{\"region\":\"north\",\"id\":2,\"taken\":2}",
                "{\"close\":1,\"taken\":2}");

        simulation.run(new RebuildTable("t"));

        assertThat(current())
                .containsExactly("{\"region\":\"north\",\"id\":\"2\"}", "{\"region\":\"south\",\"id\":\"1\"}");
    }

    private void start(Settings settings) {
        simulation = new Simulation(job, settings, 1_750_000_000_000L);
        author = new Author(simulation, new Random(0));
    }

    private void send(String... events) {
        simulation.run(author.send(
                Stream.of(events).map(json -> new Event("in", 0, json)).toList()));
    }

    private List<String> current() {
        return simulation.tables.get("t").model().current();
    }
}
