package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual's recipe for a job that outgrows its embedded broker. */
class MoveIT {
    private static final String TABLES = """
            tables:
              t: {key: [id], time_type: number, inputs: [{topic: "@NAME.in", time: ts}]}
            """;

    @TempDir
    Path folder;

    private TestJob job;

    @Test
    void theTablesAndAllOrdersComeAlongAndNoOldPlaceMatchesANewRecord() throws IOException {
        job = new TestJob(folder, TABLES);
        Files.writeString(job.file(), "name: " + job.name() + "\n" + TABLES.replace("@NAME", job.name()));
        load("wrong.csv", "a,20,wrong");
        load("first.csv", "a,1,pruned", "a,2,free", "a,30,pro", "erased,10,secret", "tie,10,old");
        load("later.csv", "b,10,doubtful");
        job.command("erase", "--key", "erased", "--until", "15", "--write").succeeded();
        job.command("undo", "--file", "wrong.csv", "--write").succeeded();
        job.command("prune", "--before", "5", "--write").succeeded();
        job.runOnce();
        String before = job.command("show", "--format", "jsonl").succeeded().out();

        job.edit(TABLES);
        assertThat(job.command("run", "--once").refused()).contains("another broker", "retcon move");
        Outcome moved = job.command("move", "--to", folder.resolve("savepoints").toString(), "--write")
                .succeeded();

        assertThat(moved.out()).contains("Stays behind");
        assertThat(job.command("show", "--format", "jsonl").succeeded().out()).isEqualTo(before);

        // As on a cluster: a copy of the savepoint at another place, and no state folder.
        Path copy = Files.move(
                Path.of(moved.out().replaceFirst("(?s).*Savepoint: file:(\\S+).*", "$1")), folder.resolve("copy"));
        job.edit("state_dir: elsewhere\n" + TABLES);
        // The first has the offset of the undone record, and the second a lower one than the record that it ties with.
        load("new.csv", "a,20,right", "tie,10,new", "erased,10,secret", "a,0,pruned");
        job.command("undo", "--file", "later.csv", "--write").succeeded();
        job.command("run", "--once", "--from", copy.toString()).succeeded();

        List<String> expected = List.of("a free 2", "a right 20", "a pro 30", "tie new 10");
        assertThat(history()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(job.command("explain", "--key", "a").succeeded().out())
                .contains("first.csv", job.topic("in/0/3 (earlier broker)"), "new.csv");
        assertThat(job.command("rebuild").succeeded().out()).doesNotContain("missing", "stale", "extra");
        job.edit(TABLES);
        assertThat(job.command("move", "--write").exitCode())
                .as("a second move")
                .isEqualTo(1);
        assertThat(history()).containsExactlyInAnyOrderElementsOf(expected);
    }

    private List<String> history() {
        return job.rows("t.history").stream()
                .map(row ->
                        row.replaceFirst(".*\"id\":\"(\\w+)\",\"plan\":\"(\\w+)\",\"valid_from\":(\\d+).*", "$1 $2 $3"))
                .toList();
    }

    private void load(String name, String... rows) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "id,ts,plan\n" + String.join("\n", rows) + "\n");
        job.command("load", file.toString()).succeeded();
    }
}
