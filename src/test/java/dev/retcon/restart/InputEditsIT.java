package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Inputs that leave the job file, come back or change places skip no record and read none twice. */
class InputEditsIT {
    private static final String OTHER =
            "  other: {key: [id], time_type: number, inputs: [{topic: \"@NAME.o\", time: ts}]}\n";

    @TempDir
    Path folder;

    @Test
    void aTableThatIsPutBackGoesOnWhereItWas() {
        Story story = new Story(folder);
        story.send(event("a", 10, "plan", "free"));
        story.job.send("not JSON");
        story.job.runOnce();
        story.job.edit("tables:\n" + OTHER);
        story.job.runOnce();

        story.edit("", Story.TABLE);
        story.send(event("a", 20, "plan", "pro"));
        Outcome run = story.job.runOnce();

        assertThat(story.job.records("rejected")).hasSize(1);
        assertThat(run.out()).contains(": 1 record read");
        story.assertTables();
    }

    @Test
    void aNewInputAheadOfAnotherOnItsTopicIsRefusedAndBehindItReadsAll() {
        String plans = "{topic: \"@NAME.in\", time: ts, only_when: {kind: plan}, exclude: [kind]}";
        String cities = "{topic: \"@NAME.in\", time: ts, only_when: {kind: city}, exclude: [kind]}";
        TestJob job = new TestJob(folder, withInputs(plans));
        job.send(
                "{\"id\":\"a\",\"ts\":1,\"kind\":\"plan\",\"plan\":\"free\"}",
                "{\"id\":\"a\",\"ts\":2,\"kind\":\"city\",\"city\":\"Lyon\"}");
        job.runOnce();

        job.edit(withInputs(cities + ", " + plans));
        assertThat(job.command("run", "--once").refused()).contains("List a new input after");
        assertThat(job.command("status").refused()).contains("List a new input after");

        job.edit(withInputs(plans + ", " + cities));
        job.runOnce();
        assertThat(job.rows("t.current")).containsExactly("{\"id\":\"a\",\"city\":\"Lyon\",\"plan\":\"free\"}");

        job.edit(withInputs(cities));
        assertThat(job.command("status").succeeded().out())
                .as("both have read the same records, so either may go")
                .contains("caught up");
    }

    private static String withInputs(String inputs) {
        return "tables: {t: {key: [id], time_type: number, inputs: [" + inputs + "]}}\n";
    }
}
