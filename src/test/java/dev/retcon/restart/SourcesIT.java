package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsCheck;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several systems in one table, and changes that wait, through the commands. */
class SourcesIT {
    private static final String CLEARS = "clear \"name\", which they never send";

    @TempDir
    Path folder;

    @Test
    void aSharedRowIsWarnedOfAndAnEditGivesEachSourceItsOwn() throws IOException {
        TestJob job = new TestJob(folder, table("", "", ""));
        assertThat(load(job, "crm", "id,ts,name,email\na,1,Ilo,crm@example.com\n")
                        .err())
                .doesNotContain("warning");
        assertThat(load(job, "billing", "id,ts,plan,email\na,2,pro,bills@example.com\n")
                        .err())
                .contains(CLEARS, "source: NAME");
        job.runOnce();
        assertThat(job.rows("t.current")).singleElement().asString().doesNotContain("Ilo");
        assertThat(job.command("status").succeeded().out()).contains(CLEARS);

        job.edit(table("prefer: {email: [billing]},", ", source: crm", ", source: billing"));
        load(job, "billing", "id,ts,plan\na,3,max\n");
        assertThat(job.runOnce().err()).contains("prefer.email", "the source of");

        assertThat(job.rows("t.history"))
                .extracting(row -> row.replaceFirst(",\"valid_to.*", "").replace('"', '\''))
                .containsExactly(
                        "{'id':'a','email':'crm@example.com','name':'Ilo','valid_from':1",
                        "{'id':'a','email':'bills@example.com','name':'Ilo','plan':'pro','valid_from':2",
                        "{'id':'a','email':'crm@example.com','name':'Ilo','plan':'max','valid_from':3");
        assertThat(job.command("status").succeeded().out()).doesNotContain(CLEARS);

        String crm = "{topic: \"@NAME.crm\", time: ts, source: crm}";
        String edited = "tables: {t: {key: [id], time_type: number, prefer: {email: [billing]}, inputs: [%s]}}";
        String billing = crm.replace("crm", "billing");
        job.edit(edited.formatted(billing));
        Commits commits = Commits.readStable(job.job());
        assertThat(SettingsCheck.needs(job.job(), commits, table -> RecordedTable.in(commits, table))
                        .get("t")
                        .reasons()
                        .get(0))
                .contains("the order of sources")
                .doesNotContain("the source of");

        // This is all that check can do for a job whose state is out of reach.
        job.edit(edited.formatted(String.join(", ", crm.replace("ts", "at"), crm, billing)));
        assertThat(job.command("check").refused()).contains("could take over the offsets of another");
    }

    @Test
    void whatWaitsObeysOrdersOutlastsARebuildAndComesInWithNoNewInput() throws Exception {
        String table = "tables: {t: {key: [id], inputs: [{topic: \"@NAME.%s\", time: at, future: %s}]}}\n";
        TestJob job = new TestJob(folder, table.formatted("in", "wait"));
        Instant soon = Instant.now().plusSeconds(7);
        job.send(
                event("a", "2020-01-01", "free"),
                event("a", soon, "pro"),
                event("a", "2999-01-01", "max"),
                event("erased", "2998-01-01", "pro"));
        load(job, "in", "id,at,plan\nundone,2997-01-01,pro\n");
        job.runOnce();

        Thread.sleep(Math.max(0, Duration.between(Instant.now(), soon).toMillis()) + 10);
        job.runOnce();
        assertThat(job.rows("t.current")).containsExactly("{\"id\":\"a\",\"plan\":\"pro\"}");
        assertThat(job.command("status").succeeded().out()).contains("t: 3 changes, the first until 2997-01-01T");

        job.command("undo", "--file", "in.csv", "--write").succeeded();
        job.command("erase", "--key", "erased", "--write").succeeded();
        job.runOnce();
        assertThat(job.command("status").succeeded().out()).contains("t: 1 change, the first until 2999-01-01T");

        job.edit(table.formatted("other", "reject"));
        job.command("rebuild", "--write").succeeded();
        job.runOnce();
        assertThat(job.rows("t.current")).containsExactly("{\"id\":\"a\",\"plan\":\"pro\"}");
        assertThat(job.command("status").succeeded().out()).contains("t: 1 change, the first until 2999-01-01T");
    }

    private static String event(String id, Object at, String plan) {
        return "{\"id\":\"%s\",\"at\":\"%s\",\"plan\":\"%s\"}".formatted(id, at, plan);
    }

    private Outcome load(TestJob job, String topic, String csv) throws IOException {
        Path file = Files.writeString(folder.resolve(topic + ".csv"), csv);
        return job.command("load", file.toString(), "--topic", job.topic(topic)).succeeded();
    }

    private static String table(String settings, String crm, String billing) {
        return """
                tables:
                  t: {key: [id], time_type: number, %s inputs: [
                    {topic: "@NAME.crm", time: ts %s}, {topic: "@NAME.billing", time: ts, rows: full %s}]}
                """.formatted(settings, crm, billing);
    }
}
