package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Job;
import dev.retcon.job.commit.RepairNote;
import dev.retcon.kafka.client.DirectWriter;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.output.OutputRecord;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairIT {
    private static final String LOGGED = ",\"_action\":\"%s\",\"_is_update\":false,\"_revision\":1}";

    @TempDir
    Path folder;

    @Test
    void findsAndMendsAMissingAStaleAndAnExtraRow() {
        Story story = new Story(folder);
        story.send(event("a", 10, "plan", "free"), event("b", 10, "plan", "free"), event("c", 10, "plan", "free"));
        story.send(event("has no rows", 10, "op", "delete"));
        story.job.runOnce();
        assertThat(story.job.command("repair").succeeded().out()).isEmpty();
        String a = story.history().get(0);
        String b = story.history().get(1);
        spoil(story, "a", a, null);
        spoil(story, "b", b, b.replace("free", "stale"));
        spoil(story, "z", null, b.replace("\"b\"", "\"z\""));
        String history = story.job.topic("t.history");
        int records = story.job.records("t.history").size();

        Outcome listed = story.job.command("repair");

        assertThat(listed.exitCode()).isEqualTo(1);
        assertThat(listed.out())
                .startsWith("Versions of t in " + history + ": 1 added, 1 removed, 1 changed.")
                .contains("\"stale\" -> \"free\"");
        assertThat(listed.out().lines().dropWhile(line -> !line.matches("(missing|stale|extra) .*")))
                .containsExactlyInAnyOrder(
                        "missing " + history + " {\"id\":\"a\",\"valid_from\":10}",
                        "stale " + history + " {\"id\":\"b\",\"valid_from\":10}",
                        "extra " + history + " {\"id\":\"z\",\"valid_from\":10}");
        assertThat(story.job.records("t.history")).hasSize(records);

        // As a repair leaves it when it crashes.
        Job job = story.job.job();
        Commits.write(job, Map.of(CommitRecords.REPAIR, new RepairNote(false, Map.of(), 0, Map.of(), null, null)));
        story.send(event("b", 5, "city", "Lyon"));
        assertThat(story.job.command("run", "--once").refused()).contains("has not finished", "--write` again");

        assertThat(story.job.command("repair", "--write").succeeded().err()).contains("1 missing, 1 stale, 1 extra");
        story.job.runOnce();
        story.assertTables();
    }

    @Test
    void aLogThatWasOutOfTheJobFileSinceAnOlderStateGetsItsOwnCorrections() throws Exception {
        Story story = new Story(folder);
        story.send(event("a", 10, "plan", "free"));
        String older = Controls.savepointOf(story, folder);
        List<String> historyThen = story.history();
        story.edit("", Story.TABLE + "outputs: [{topic: \"@NAME.t.history\", rows: history, style: upsert}]");
        story.send(event("a", 20, "plan", "pro"), event("b", 10, "plan", "free"));
        story.job.runOnce();

        story.edit("", Story.TABLE);
        story.job.command("repair", "--from", older, "--write").succeeded();

        assertThat(story.replay("t.changes")).isEqualTo(historyThen);
        assertThat(story.job.rows("t.history")).isEqualTo(historyThen);
    }

    @Test
    void refusesToWriteBesideAJobThatRunsElsewhere() throws Exception {
        Story story = new Story(folder, "target_lag: 1s\n", Story.TABLE);
        story.send(event("a", 10, "plan", "free"));
        try (TestJob.Running run = story.job.start();
                Controls controls = new Controls(run::messages)) {
            String savepoint = controls.savepoint(folder);
            story.edit("target_lag: 3s\nstate_dir: elsewhere\n", Story.TABLE);

            assertThat(story.job
                            .command("repair", "--from", savepoint, "--write")
                            .refused())
                    .contains("is running");
        }
    }

    @Test
    void noErasedValueIsInANewSavepoint() throws Exception {
        Story story = new Story(folder);
        story.send(event("a", 0, "mail", "secret-first"), event("gone", 10, "mail", "secret-deleted"));
        story.send(IntStream.range(1, 200)
                .mapToObj(i -> event("a", i, "visit", (i <= 100 ? "secret-" : "kept-") + i))
                .toArray(String[]::new));
        story.send(event("gone", 20, "op", "delete"));
        story.job.runOnce();
        story.send(event("a", 100, "op", "erase"), event("gone", 30, "op", "erase"));
        story.job.runOnce();
        story.send(event("a", 50, "mail", "secret-late"));

        StringBuilder bytes = new StringBuilder();
        try (Stream<Path> files = Files.list(Path.of(URI.create(Controls.savepointOf(story, folder))))) {
            for (Path file : files.toList()) {
                bytes.append(Files.readString(file, ISO_8859_1));
            }
        }

        assertThat(bytes.toString()).contains("kept-101", "kept-199").doesNotContain("secret");
        story.assertTables();
    }

    /** Writes a wrong row to both history outputs, as a fault in the job would. */
    private static void spoil(Story story, String id, String before, String after) {
        Job job = story.job.job();
        byte[] entity = ("{\"id\":\"" + id + "\"}").getBytes(UTF_8);
        byte[] key = ("{\"id\":\"" + id + "\",\"valid_from\":10}").getBytes(UTF_8);
        try (DirectWriter writer = new DirectWriter(job, Topics.prepare(job))) {
            byte[] row = after == null ? null : after.getBytes(UTF_8);
            writer.write(new OutputRecord(story.job.topic("t.history"), entity, key, row, Map.of()));
            if (before != null) {
                writer.write(logged(story, entity, before, "DELETE"));
            }
            if (after != null) {
                writer.write(logged(story, entity, after, "INSERT"));
            }
            writer.commit();
        }
    }

    private static OutputRecord logged(Story story, byte[] entity, String row, String action) {
        String value = row.substring(0, row.length() - 1) + LOGGED.formatted(action);
        return new OutputRecord(story.job.topic("t.changes"), entity, entity, value.getBytes(UTF_8), Map.of());
    }
}
