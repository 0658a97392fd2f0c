package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code prune}, from the command to the outputs, and what the other commands make of its horizon. */
class PruneIT {
    private static final String TABLE = """
            tables:
              customer: {key: [id], time_type: number, names: {version_id: null}, inputs: [{topic: "@NAME.in", time: t}]}
            """;

    @TempDir
    Path folder;

    @Test
    void oldVersionsGoAndNothingBringsThemBack() {
        TestJob job = new TestJob(folder, TABLE);
        job.send(
                "{\"id\":\"a\",\"t\":1,\"tier\":\"free\",\"name\":\"Ada\"}",
                "{\"id\":\"a\",\"t\":2,\"tier\":\"gold\"}",
                "{\"id\":\"a\",\"t\":9,\"tier\":\"top\"}");
        job.runOnce();

        assertThat(job.command("prune", "--before=5").succeeded().out()).contains("1 version", "Add --write");
        job.command("prune", "--before=5", "--write").succeeded();
        assertThat(job.command("prune", "--before=4").refused()).contains("only moves forward");
        assertThat(job.command("undo", "--topic=" + job.topic("in"), "--partition=0", "--offsets=1", "--write")
                        .succeeded()
                        .out())
                .contains("compacted 1 change");
        job.send("{\"id\":\"a\",\"t\":0,\"city\":\"Lyon\",\"tier\":\"older\"}");
        job.runOnce();

        assertThat(show(job)).containsExactly("a,Lyon,Ada,gold,2,9,false", "a,Lyon,Ada,top,9,,true");
        assertThat(show(job, "--changes"))
                .filteredOn(row -> row.contains("PRUNE"))
                .singleElement(InstanceOfAssertFactories.STRING)
                .startsWith("a,,,,,2,");
        assertThat(job.command("status").succeeded().out())
                .contains("prune of customer: done", "1 change that a prune had compacted");
        assertThat(job.command("rebuild").succeeded().err())
                .contains("The outputs hold the rows that the state gives.");
    }

    private static List<String> show(TestJob job, String... options) {
        return job.command(
                        "show",
                        Stream.concat(Stream.of("--format=csv"), Stream.of(options))
                                .toArray(String[]::new))
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
    }
}
