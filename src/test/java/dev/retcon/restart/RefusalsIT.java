package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.kafka.client.Transactions;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way in which state and topics can disagree: the job refuses, and the way out that it names leads on. */
class RefusalsIT {
    @TempDir
    Path folder;

    @Test
    void deletedStateGoesOnFromASavepointOrAsANewTable() throws Exception {
        Story story = new Story(folder);
        story.send(event("a", 10, "plan", "free"), event("a", 30, "plan", "pro"), event("b", 10, "plan", "free"));
        String savepoint = Controls.savepointOf(story, folder);
        FileUtils.deleteDirectory(story.job.stateFolder().toFile());
        story.send(event("a", 20, "city", "Lyon"));

        assertThat(story.job.command("run", "--once").refused())
                .contains("has committed output, but there is no state", "savepoint", "rebuild", "new table");
        assertStatusRefuses(story, "there is no state");
        story.job.command("run", "--once", "--from", savepoint).succeeded();
        story.assertTables();

        FileUtils.deleteDirectory(story.job.stateFolder().toFile());
        story.job.edit("tables:\n  again:\n" + Story.TABLE.indent(4) + """
                  imported:
                    key: [id]
                    time_type: number
                    inputs:
                      - {topic: "@NAME.old", time: valid_from, until: valid_to, rows: full, exclude: [is_current, version_id]}
                """);
        story.job.sendTo(story.job.topic("old"), story.job.rows("t.history"));
        story.job.runOnce();
        story.assertTables("again.history", "again.changes", "again.current");
        story.assertTables("imported.history", "imported.changes", "imported.current");
    }

    @Test
    void anOlderSavepointGoesOnAfterARepair() throws Exception {
        Story story = new Story(folder, "target_lag: 1s\n", Story.TABLE);
        story.send(event("a", 10, "plan", "free"), event("a", 30, "plan", "pro"));
        String older = Controls.savepointOf(story, folder);
        List<String> historyThen = story.history();
        story.send(event("a", 20, "city", "Lyon"), event("b", 10, "plan", "free"));
        story.job.runOnce();

        assertThat(story.job.command("run", "--once", "--from", older).refused())
                .contains("older than the outputs", "repair JOB --from STATE --write");
        Outcome repair = story.job.command("repair", "--from", older, "--write").succeeded();

        assertThat(repair.err()).contains("erased");
        assertThat(story.job.rows("t.history")).containsExactlyInAnyOrderElementsOf(historyThen);
        story.job.runOnce();
        story.assertTables();
        story.assertPromises();
    }

    @Test
    void aTransactionLostToATimeoutIsRefusedAtOnceAndMendedByARepair() throws Exception {
        // The indented line joins the job file's kafka settings.
        String settings = "  transaction.timeout.ms: 3000\nflink: {execution.checkpointing.interval: 1h}\n";
        Story story = new Story(folder, settings, Story.TABLE);
        story.send(event("a", 10, "plan", "free"), event("a", 30, "plan", "pro"));
        story.job.runOnce();
        long committed = story.reachedBroker("t.history");
        story.send(event("a", 20, "city", "Lyon"), event("b", 10, "plan", "free"));

        try (TestJob.Running run = story.job.start();
                Controls controls = new Controls(run::messages)) {
            await().atMost(Duration.ofSeconds(30)).until(() -> {
                controls.savepoint(folder);
                return story.reachedBroker("t.history") > committed;
            });
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> Transactions.open(story.job.job()).isEmpty());
            controls.askForCheckpoint();

            assertThat(run.outcome().refused()).contains("a transaction was lost", "repair JOB --write");
        }
        assertStatusRefuses(story, "a transaction was lost");
        story.edit("", Story.TABLE);
        story.job.command("repair", "--write").succeeded();
        story.assertTables();
        story.job.command("status").succeeded();
        story.send(event("b", 5, "city", "Oslo"));
        story.job.runOnce();
        story.assertTables();
        story.assertPromises();
    }

    @Test
    void expiredInputIsRefusedUntilItsLossIsAccepted() throws Exception {
        Story story = new Story(folder);
        story.send(event("a", 10, "plan", "free"));
        story.job.runOnce();
        story.job.send(event("a", 20, "plan", "lost"), event("a", 25, "plan", "lost too"));
        story.expire("in");

        assertThat(story.job.command("run", "--once").refused()).contains("offsets 1 to 2", "accept_input_loss: true");
        assertStatusRefuses(story, "offsets 1 to 2");

        story.send(event("a", 30, "plan", "pro"));
        story.edit("accept_input_loss: true\n", Story.TABLE);
        assertThat(story.job.runOnce().err()).contains("offsets 1 to 2");
        story.assertTables();
    }

    @Test
    void anInputThatWasMadeAnewIsRefusedThoughItIsLongEnough() throws Exception {
        Story story = new Story(folder);
        story.send(event("a", 10, "plan", "free"));
        story.job.runOnce();
        TestBroker broker = TestBroker.shared();
        broker.admin().deleteTopics(List.of(story.job.topic("in"))).all().get();
        await().until(() -> !broker.admin().listTopics().names().get().contains(story.job.topic("in")));
        story.send(event("a", 20, "plan", "at an offset that was read"), event("a", 30, "plan", "pro"));

        assertThat(story.job.command("run", "--once").refused()).contains("made anew", "accept_input_loss: true");

        story.edit("accept_input_loss: true\n", Story.TABLE);
        story.job.runOnce();
        story.assertTables();
    }

    @Test
    void changedOutputTopicsAreMendedOrReplaced() throws Exception {
        Story story = new Story(folder);
        story.send(event("a", 10, "plan", "free"), event("b", 10, "plan", "free"), event("a", 30, "plan", "pro"));
        story.job.runOnce();
        story.send(event("a", 20, "city", "Lyon"));

        setCleanupPolicy(story.job.topic("t.changes"), "compact");
        assertThat(story.job.command("run", "--once").refused()).contains("cleanup.policy", "t.changes");
        setCleanupPolicy(story.job.topic("t.changes"), "delete");

        TestBroker.shared()
                .admin()
                .createPartitions(Map.of(story.job.topic("t.history"), NewPartitions.increaseTo(5)))
                .all()
                .get();
        assertThat(story.job.command("run", "--once").refused()).contains("now has 5", "Use a new output");

        story.edit("", Story.TABLE + """
                outputs:
                  - {topic: "@NAME.history2", rows: history, style: upsert}
                  - {topic: "@NAME.t.changes", rows: history, style: retract}
                  - {topic: "@NAME.t.current", rows: current, style: upsert}
                """);
        story.job.runOnce();
        story.assertTables("history2", "t.changes", "t.current");
        assertThat(story.job.records("t.changes"))
                .as("the old log gets the late change alone, and not the table once more")
                .filteredOn(record -> new String(record.key(), UTF_8).contains("\"b\""))
                .hasSize(1);
    }

    private static void assertStatusRefuses(Story story, String cause) {
        var status = story.job.command("status");
        assertThat(status.refused()).contains("`retcon run` would refuse", cause);
        assertThat(status.out()).contains("Recent runs").doesNotContain("caught up");
    }

    private static void setCleanupPolicy(String topic, String policy) throws Exception {
        var admin = TestBroker.shared().admin();
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry("cleanup.policy", policy), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all().get();
        await().until(() -> admin.describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get("cleanup.policy")
                .value()
                .equals(policy));
    }
}
