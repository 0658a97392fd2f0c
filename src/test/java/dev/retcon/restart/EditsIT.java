package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.MemoryRegistry;
import dev.retcon.testkit.Outcome;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job file that is edited between runs ends with the tables that the new settings give, and reads nothing again. */
class EditsIT {
    private static final String COLUMNS = "columns: {id: string, plan: string, visit: string}\n";
    private static final String MORE_COLUMNS = "columns: {id: string, plan: string, city: string, visit: string}\n";

    @TempDir
    Path folder;

    @Test
    void newTablesAndInputsStartFromTheBeginningAndInputSettingsApplyFromNowOn() {
        Story story = new Story(folder);
        story.job.send(event("a", 10, "plan", "free"), event("a", 30, "mail", "a@example.com"));
        story.job.runOnce();
        story.job.send(event("a", 40, "mail", "b@example.com"));

        story.job.edit("""
                tables:
                  t:
                    key: [id]
                    time_type: number
                    inputs:
                      - {topic: "@NAME.in", time: ts, fields: {email: mail}}
                      - {topic: "@NAME.export", time: ts}
                  other:
                    key: [id]
                    time_type: number
                    inputs: [{topic: "@NAME.in", time: ts}]
                """);
        story.job.sendTo(story.job.topic("export"), List.of(event("a", 5, "city", "Lyon")));
        Outcome run = story.job.runOnce();

        assertThat(run.err()).contains("export of the table t is new", "from now on: delete_when, erase_when, fields");
        assertThat(story.job.rows("t.current"))
                .containsExactly("{\"id\":\"a\",\"city\":\"Lyon\",\"email\":\"b@example.com\","
                        + "\"mail\":\"a@example.com\",\"plan\":\"free\"}");
        assertThat(story.job.rows("t.history")).hasSize(4);
        assertThat(story.job.rows("other.current"))
                .containsExactly("{\"id\":\"a\",\"mail\":\"b@example.com\",\"plan\":\"free\"}");

        story.job.edit("tables:\n  other: {key: [id], time_type: number, inputs: [{topic: \"@NAME.in\", time: ts}]}\n");
        story.job.send(event("a", 50, "plan", "pro"));
        assertThat(story.job.runOnce().out()).as("with a table removed").contains(": 1 record read");
        assertThat(story.job.rows("other.history")).hasSize(4);
    }

    @Test
    void aStartAppliesTheEditsThatChangeRows() {
        Story story = new Story(folder, "", Story.TABLE + COLUMNS);
        // Several pages of visits, with a new plan now and then.
        story.send(IntStream.range(0, 150)
                .mapToObj(i ->
                        i % 70 == 0 ? event("a", i * 10, "plan", "p" + i) : event("a", i * 10, "visit", "v" + i % 2))
                .toArray(String[]::new));
        story.send(event("b", 10, "plan", "x".repeat(2000)), event("c", 10, "plan", "free"));
        story.job.send("{\"id\":\"c\",\"ts\":10,\"city\":\"read before the column was there\"}");
        story.job.runOnce();

        editAndRun(
                story,
                MORE_COLUMNS + "track: [plan]\nopen_end: 99999\n",
                List.of("open_end", "track", "the new column city", "city of the table t is null", "rebuild JOB"),
                event("a", 355, "city", "Lyon"));
        editAndRun(
                story,
                MORE_COLUMNS + "track_except: [city]\nnew_version: on_event\nvalid_to: last_seen\n",
                List.of("new_version", "track_except", "valid_to"),
                event("a", 365, "city", "Oslo"));

        story.job.edit("tables:\n  t:\n" + (Story.TABLE + MORE_COLUMNS + "max_row_bytes: 1500\n").indent(4));
        story.job.command("repair", "--write").succeeded();
        assertThat(story.job.runOnce().out())
                .as("the repair has written it all")
                .contains(" 0 written");
        assertThat(story.job.rows("t.current")).contains("{\"id\":\"b\",\"_too_large\":true}");
        assertThat(story.replay("t.changes")).containsExactlyInAnyOrderElementsOf(story.job.rows("t.history"));

        story.job.edit("tables:\n  t:\n" + (Story.TABLE + MORE_COLUMNS + "names: {valid_from: since}\n").indent(4));
        assertThat(story.job.command("run", "--once").refused()).contains("names.valid_from", "new table");
        assertThat(story.job.command("repair", "--write").refused()).contains("names.valid_from", "new table");
    }

    @Test
    void newOutputsAreFilledByAStartUnlessTheyHaveHadRecords() {
        String onlyCurrent = Story.TABLE + "outputs: [{topic: \"@NAME.t.current\", rows: current, style: upsert}]";
        Story story = new Story(folder, "", onlyCurrent);
        story.send(event("a", 10, "plan", "free"), event("a", 30, "plan", "pro"), event("b", 10, "plan", "free"));
        story.job.runOnce();

        editAndRun(
                story, "", List.of("the new output " + story.job.topic("t.changes")), event("a", 20, "city", "Lyon"));
        story.assertPromises();

        story.edit("", onlyCurrent);
        story.send(event("b", 20, "plan", "pro"));
        story.job.runOnce();
        story.edit("", Story.TABLE);
        assertThat(story.job.command("run", "--once").refused()).contains("has had records", "repair JOB --write");
    }

    @Test
    void aLogWithASchemaTakesItsRowsBackUnderTheOneThatTheyWereWrittenWith() {
        try (MemoryRegistry registry = new MemoryRegistry()) {
            String settings = "schema_registry: {url: '" + registry.url() + "'}\n";
            String outputs = """
                    outputs:
                      - {topic: "@NAME.rows", rows: history, style: upsert, schema: avro}
                      - {topic: "@NAME.log", rows: history, style: retract, schema: avro}
                      - {topic: "@NAME.wrapped", rows: current, style: retract, schema: connect}
                    """;
            String table = Story.TABLE.replace("time: ts,", "time: ts, nulls: ignore,") + outputs;
            Story story = new Story(folder, settings, table + COLUMNS);
            story.send(event("a", 10, "plan", "free"));
            story.job.runOnce();

            story.edit(settings, table + MORE_COLUMNS);
            story.job.runOnce();

            List<Integer> ids = registry.ids(story.job.topic("log-value"));
            assertThat(story.job.records("log"))
                    .map(record -> ByteBuffer.wrap(record.value()).getInt(1))
                    .containsExactly(ids.get(0), ids.get(0), ids.get(1));
            assertThat(story.job.records("wrapped"))
                    .map(record -> new String(record.value(), StandardCharsets.UTF_8).contains("city"))
                    .containsExactly(false, false, true);
            assertThat(story.job.command("repair").succeeded().out()).isEmpty();
        }
    }

    private static void editAndRun(Story story, String settings, List<String> named, String lateEvent) {
        story.edit("", Story.TABLE + settings);
        story.job.command("check").succeeded();
        story.send(lateEvent);
        Outcome run = story.job.runOnce();
        assertThat(run.err()).contains("Applying these edits").contains(named);
        assertThat(run.out()).as("no input is read again").contains(": 1 record read");
        story.assertTables();
    }
}
