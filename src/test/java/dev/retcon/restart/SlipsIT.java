package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Edits and names in a job file that would give wrong tables in silence. */
class SlipsIT {
    @TempDir
    Path folder;

    @Test
    void validToCannotChangeUnderImportedRowsEvenOnceTheirInputIsGone() {
        String imports = "  - {topic: \"@NAME.old\", time: ts, until: end, rows: full}\n";
        Story story = new Story(folder, "", Story.TABLE + imports + "valid_to: last_seen\n");
        story.job.sendTo(story.job.topic("old"), List.of("{\"id\":\"a\",\"ts\":10,\"end\":20}"));
        story.job.runOnce();

        story.edit("", Story.TABLE + imports);
        assertThat(story.job.command("run", "--once").refused()).contains("valid_to cannot change");

        story.edit("", Story.TABLE + "valid_to: last_seen\n");
        story.job.runOnce();
        story.edit("", Story.TABLE);
        assertThat(story.job.command("run", "--once").refused()).contains("may have imported rows");
        assertThat(story.job.command("repair", "--write").refused()).contains("valid_to cannot change");
        assertThat(story.job.rows("t.history")).singleElement().asString().contains("\"valid_to\":20");
    }

    @Test
    void loadAndStatusWarnOfNamesAndHeadersUntilTheyFit() throws IOException {
        String tables = """
                tables:
                  t:
                    key: id
                    track: [teir]
                    inputs: {topic: "@NAME.in", time: ts, fields: {mail: email}, delete_when: {op: delete}}
                """;
        TestJob job = new TestJob(folder, tables);
        Path first = Files.writeString(folder.resolve("a.csv"), "id,ts,tier,emial\n1,2025-01-01,gold,a\n");
        String[] warnings = {"names \"teir\"", "nearest name is \"tier\"", "names \"op\"", "no header for \"email\""};

        assertThat(job.command("load", first.toString()).succeeded().err())
                .contains("warning: ")
                .contains(warnings);
        job.runOnce();
        assertThat(job.command("status").succeeded().out())
                .contains("warning: ")
                .contains(warnings);

        Path second = Files.writeString(folder.resolve("b.csv"), "id,ts,teir,email,op\n1,2025-01-02,gold,a,update\n");
        job.command("load", second.toString()).succeeded();
        job.runOnce();
        assertThat(job.command("status").succeeded().out()).doesNotContain("warning");

        job.edit(tables.replace("{op: delete}", "{op: delete}, erase_when: {tier: erase}"));
        job.command("load", second.toString()).succeeded();
        job.runOnce();
        assertThat(job.command("status").succeeded().out())
                .as("only records from before the edit had tier")
                .doesNotContain("warning");
    }
}
