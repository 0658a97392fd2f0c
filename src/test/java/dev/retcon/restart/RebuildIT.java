package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.engine.orders.Erase;
import dev.retcon.engine.orders.Order;
import dev.retcon.engine.orders.Span;
import dev.retcon.engine.orders.Undo;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.orders.OrderLog;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RebuildIT {
    private static final String INPUT = """
            key: [id]
            time_type: number
            inputs:
              - {topic: "@NAME.in", time: ts, erase_when: {op: erase}, fields: {%s}}
            """;

    @TempDir
    Path folder;

    @Test
    void bringsEditsIntoTheWholeHistoryAndKeepsWhatHasExpired() throws Exception {
        Story story = new Story(
                folder, "", INPUT.formatted("") + "columns: {mail: string, seats: string, fax: string, since: long}");
        List<String> expired = new ArrayList<>();
        List<String> readable = new ArrayList<>();
        for (int key = 0; key < 300; key++) {
            // Half have several pages, with changes of both kinds in each.
            for (int time = 0; time < (key % 2 == 0 ? 2 : 80); time++) {
                String fields = "\"mail\":\"m%d\",\"seats\":\"%d\",\"fax\":\"f\"".formatted(time / 30, time / 50);
                (time % 2 == 0 ? expired : readable).add("{\"id\":\"k%d\",\"ts\":%d,%s}".formatted(key, time, fields));
            }
        }
        story.job.send(expired.toArray(String[]::new));
        story.job.runOnce();
        story.expire("in");
        readable.addAll(List.of(event("k0", 5, "city", "Lyon"), event("k0", 6, "since", "long ago")));
        story.job.send(readable.toArray(String[]::new));
        story.job.send("{\"id\":\"k0\",\"ts\":\"never\"}");
        story.job.runOnce();

        story.edit("", INPUT.formatted("") + "columns: {mail: long, seats: string, fax: string, since: long}");
        assertThat(story.job.command("rebuild", "--write").refused()).contains("cannot be read again", "value of mail");

        story.edit(
                "",
                INPUT.formatted("email: mail") + "columns: {email: string, seats: long, city: string, since: string}");
        story.expect(expired.toArray(String[]::new));
        story.expect(readable.toArray(String[]::new));
        assertThat(story.job.command("check").refused()).contains("seats was string and is now long", "retcon rebuild");
        long written = story.reachedBroker("t.history");
        assertThat(story.job.command("rebuild").succeeded().out())
                .contains(
                        "read again: 6,153",
                        "are gone: 6,150",
                        "removed columns: 6,150",
                        "0 new, 1 as before",
                        "stale ");
        assertThat(story.reachedBroker("t.history")).isEqualTo(written);

        story.job.command("rebuild", "--write").succeeded();
        story.assertTables();
        story.send(event("k1", 45, "mail", "late"));
        assertThat(story.job.runOnce().out()).contains(": 1 record read");
        story.assertTables();
        assertThat(story.job.records("rejected")).hasSize(2);
        assertThat(story.job
                        .command("explain", "--key", "k1", "--column", "email")
                        .succeeded()
                        .out())
                .as("the record at time 0 has expired")
                .containsPattern("m0 +0 .*in/");
    }

    @Test
    void ordersHoldAnErasedPersonNeverReturnsAndLostStateComesBack() throws Exception {
        Story story = new Story(folder, "", INPUT.formatted("id: id"));
        TestJob job = story.job;
        TestBroker.shared().createTopic(job.topic("in"), 1, Map.of());
        job.send(
                "{\"id\":\"wrong\",\"alias\":\"W\",\"ts\":1,\"mail\":\"undone\"}",
                "{\"id\":\"gone\",\"alias\":\"G\",\"ts\":1,\"later\":900,\"mail\":\"secret\"}");
        story.send("{\"id\":\"a\",\"alias\":\"A\",\"ts\":1,\"later\":900,\"mail\":\"kept\"}");
        job.runOnce();
        String topicId = Topics.inspect(job.job()).get(job.topic("in")).id();
        Span first = new Span(job.topic("in"), topicId, 0, new long[] {0, 0}, 0, Long.MAX_VALUE, false);
        OrderLog.append(
                job.job(),
                List.of(
                        new Undo(Order.newId(), 0, "a record", null, null, List.of(), List.of(first), Map.of()),
                        new Erase(Order.newId(), 0, "t", List.of("[\"gone\"]"), 5, 0, false, null, null, false)));
        job.runOnce();
        assertThat(job.command("explain", "--key", "gone").succeeded().out())
                .contains("erased")
                .doesNotContain("secret");
        assertThat(job.command("explain", "--key", "wrong").succeeded().out())
                .contains("undone by the order", "in/0/0");

        story.edit("", INPUT.formatted("id: alias"));
        assertThat(job.command("rebuild", "--write").refused()).contains("could miss its key");
        assertThat(job.command("explain", "--key", "G").succeeded().out()).doesNotContain("secret");
        story.edit("", INPUT.formatted("id: id").replace("time: ts", "time: later"));
        assertThat(job.command("rebuild", "--write").refused()).contains("would miss the record", "in/0/1");
        assertThat(job.command("explain", "--key", "gone").succeeded().out()).doesNotContain("secret");

        FileUtils.deleteDirectory(job.stateFolder().toFile());
        assertThat(job.command("rebuild", "--write").refused()).contains("settings as they were");
        story.edit("target_lag: 1s\n", INPUT.formatted("id: id"));
        story.send(event("a", 2, "mail", "new"));
        assertThat(job.command("run", "--once").refused()).contains("retcon rebuild");
        Outcome rebuilt = job.command("rebuild", "--write").succeeded();
        assertThat(rebuilt.err()).contains("1 missing, 2 stale, 0 extra");
        assertThat(job.runOnce().out()).contains(": 0 records read");
        story.assertTables();
        story.assertPromises();

        story.expire("in");
        FileUtils.deleteDirectory(job.stateFolder().toFile());
        assertThat(job.command("rebuild").refused()).contains("offsets 0 to 3", "accept_input_loss");
    }

    @Test
    void erasesAndUndosOutlastTheSettingsThatTheyWereGivenUnder() throws Exception {
        String table = "tables: {t: {key: [id], time_type: number, inputs: [{topic: \"@NAME.in\", time: ts, %s}]}}";
        TestJob job = new TestJob(folder, table.formatted("erase_when: {op: erase}"));
        TestBroker.shared().createTopic(job.topic("in"), 1, Map.of());
        job.send(
                event("UND", 1, "mail", "undone"),
                event("ABC", 1, "mail", "secret"),
                event("rec", 1, "mail", "secret"),
                event("rec", 2, "op", "erase"),
                event("Stays", 1, "mail", "kept"));
        job.runOnce();
        job.edit(table.formatted(""));
        job.runOnce();

        Path away = Files.move(job.stateFolder(), folder.resolve("away"));
        assertThat(job.command("rebuild", "--write").refused())
                .contains("an erased person could return", "retcon erase", "accept_input_loss");
        FileUtils.deleteDirectory(job.stateFolder().toFile());
        Files.move(away, job.stateFolder());

        job.command("erase", "--key=ABC", "--until=5", "--write").succeeded();
        job.command("undo", "--topic", job.topic("in"), "--partition=0", "--offsets=0-4", "--key=UND", "--write")
                .succeeded();
        job.edit(table.formatted("fields: {id: {from: id, apply: [lower]}}"));
        job.command("rebuild", "--write").succeeded();
        for (String key : List.of("abc", "rec")) {
            assertThat(job.command("explain", "--key", key).succeeded().out())
                    .contains("erased")
                    .doesNotContain("secret");
        }
        assertThat(job.command("explain", "--key=und").succeeded().out()).contains("undone by the order");
        assertThat(job.rows("t.current")).containsExactly("{\"id\":\"stays\",\"mail\":\"kept\"}");

        FileUtils.deleteDirectory(job.stateFolder().toFile());
        job.command("rebuild", "--write").succeeded();
        assertThat(job.rows("t.current")).containsExactly("{\"id\":\"stays\",\"mail\":\"kept\"}");
        assertThat(OrderLog.read(job.job()).entries())
                .as("two that were given, and three from the first rebuild")
                .hasSize(5);
    }

    @Test
    void extractsStillEndKeysWhetherTheirRecordsAreGoneOrNew() throws Exception {
        Story story = new Story(folder);
        TestJob job = story.job;
        String table =
                "tables: {t: {key: [id], time_type: number, names: {version_id: null}, inputs: [{topic: \"@NAME.in\", rows: extract, fields: {%s}}]}}";
        job.edit(table.formatted(""));
        loadExtract(job, 1, "a", "b", "c");
        loadExtract(job, 2, "b", "c");
        job.runOnce();
        story.expire("in");
        loadExtract(job, 4, "c");
        job.edit(table.formatted("tier: plan"));
        job.command("rebuild", "--write").succeeded();
        String row = "{\"id\":\"%s\",\"tier\":\"free\",\"valid_from\":%d,\"valid_to\":%s,\"is_current\":%b}";
        List<String> rebuilt = List.of(
                row.formatted("a", 1, 2, false), row.formatted("b", 1, 4, false), row.formatted("c", 1, null, true));
        assertThat(job.rows("t.history")).isEqualTo(rebuilt);

        // The new state knows the closes, so a key that is heard of late ends too.
        loadExtract(job, 3, "b", "c", "d");
        job.runOnce();
        assertThat(job.rows("t.history"))
                .containsAll(rebuilt)
                .contains(row.formatted("d", 3, 4, false))
                .hasSize(4);
        assertThat(job.command("explain", "--key", "d").succeeded().out()).contains("ended the key");
    }

    private void loadExtract(TestJob job, int taken, String... keys) throws Exception {
        Path file = Files.writeString(
                folder.resolve(taken + ".csv"), "id,plan\n" + String.join(",free\n", keys) + ",free\n");
        job.command("load", file.toString(), "--taken", String.valueOf(taken)).succeeded();
    }

    @Test
    void leavesOtherTablesAsTheyAreAndCanBeRunAgainAfterACrash() throws Exception {
        String tables = """
                tables:
                  t: {key: [id], columns: {n: %s}, inputs: [{topic: "@NAME.in", time: ts, future: wait}]}
                  other: {key: [id], inputs: [{topic: "@NAME.in", time: ts, future: wait, fields: {%s}}]}
                  hub: {key: [objectId], inputs: [{topic: "@NAME.hub", format: hubspot, object: contact}]}
                """;
        TestJob job = new TestJob(folder, tables.formatted("string", "m: n"));
        long until = Instant.parse("2025-06-01T00:00:00Z").toEpochMilli() * 1000;
        // The other table inherits this erase.
        OrderLog.append(
                job.job(),
                List.of(new Erase(Order.newId(), 1, "t", List.of("[\"z\"]"), until, 0, false, null, null, false)));
        job.sendTo(
                job.topic("hub"),
                List.of(
                        "{\"eventId\":1,\"subscriptionType\":\"contact.propertyChange\",\"objectId\":2,\"occurredAt\":1700000000000,\"propertyName\":\"email\",\"propertyValue\":\"secret\"}",
                        "{\"eventId\":2,\"subscriptionType\":\"contact.merge\",\"objectId\":1,\"occurredAt\":1700000001000,\"primaryObjectId\":1,\"mergedObjectIds\":[2]}"));
        job.send(
                "{\"id\":\"z\",\"ts\":\"2025-01-01\",\"later\":\"2999-01-01\"}",
                "{\"id\":\"a\",\"ts\":\"2025-01-01\",\"n\":\"1\"}",
                "{\"id\":\"b\",\"ts\":\"2025-01-01\",\"n\":\"one\"}",
                "{\"id\":\"a\",\"ts\":\"2999-01-01\",\"n\":\"2\"}");
        job.runOnce();
        assertThat(job.rows("hub.history")).singleElement().asString().contains("secret");
        job.command("erase", "--table=hub", "--key=1", "--write").succeeded();
        int others = job.records("other.history").size();
        job.send("{\"id\":\"c\",\"ts\":\"2025-01-01\",\"n\":\"3\"}");
        job.edit(tables.formatted("long", "k: n"));
        job.command("rebuild", "--table", "t", "--write").succeeded();

        // As if it had been killed just before the new state was put in place.
        Path newest = job.stateFolder().resolve("checkpoints/2");
        assertThat(Files.exists(newest.resolve("chk-0/_metadata"))).isTrue();
        FileUtils.deleteDirectory(newest.toFile());
        assertThat(job.command("status").refused()).contains("rebuild JOB --write` again");
        assertThat(job.command("rebuild", "--table", "t", "--write").succeeded().err())
                .contains("The outputs hold");

        assertThat(job.records("other.history")).hasSize(others);
        assertThat(job.runOnce().out()).contains(": 1 record read");
        assertThat(job.rows("t.current")).containsExactly("{\"id\":\"a\",\"n\":1}", "{\"id\":\"c\",\"n\":3}");
        assertThat(job.rows("other.current"))
                .containsExactly(
                        "{\"id\":\"a\",\"m\":\"1\"}", "{\"id\":\"b\",\"m\":\"one\"}", "{\"id\":\"c\",\"k\":\"3\"}");
        assertThat(job.records("rejected")).singleElement().satisfies(record -> assertThat(
                        new String(record.value(), UTF_8))
                .contains("one"));
        assertThat(new JobProgress(Commits.read(job.job()))
                        .waiting()
                        .orElseThrow()
                        .tables()
                        .values())
                .hasSize(2)
                .allMatch(count -> count.changes() == 1);
        assertThat(job.rows("hub.history"))
                .as("the id that was merged into an erased one")
                .isEmpty();

        // The record of z came after the erase, which therefore would not find it waiting.
        job.edit(tables.formatted("long", "k: n").replace("time: ts", "time: later"));
        assertThat(job.command("rebuild", "--table", "t").refused()).contains("would miss the record");
    }
}
