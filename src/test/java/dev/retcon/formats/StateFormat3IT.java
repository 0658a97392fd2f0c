package dev.retcon.formats;

import static dev.retcon.formats.StoredSavepoint.history;

import dev.retcon.config.Table;
import dev.retcon.engine.timeline.Head;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.job.settings.Editions;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.TableSettings;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.mend.repair.SavedRun;
import dev.retcon.state.savepoint.SavedKeys;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.assertj.core.api.SoftAssertions;
import org.assertj.core.api.junit.jupiter.InjectSoftAssertions;
import org.assertj.core.api.junit.jupiter.SoftAssertionsExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/**
 * A savepoint of state format 3 opens whole. {@link Format3} says what it holds. Never make it again: if this test
 * fails, the change needs a migration.
 */
@ExtendWith(SoftAssertionsExtension.class)
class StateFormat3IT {
    private static final StoredSavepoint SAVEPOINT = StoredSavepoint.ofFormat(3);

    private static final List<String> SETTLED = List.of(
            "deep b bob 2 5 [plan] changed",
            "deep c 7 dee 100 120 [plan] changed",
            "deep c dee 120 [seats]",
            "merged a 10 20 merged winner",
            "deleted a 10 20 deleted",
            "hidden a 10 20 filtered",
            "imported a 10 20 ended");

    @TempDir
    Path folder;

    @InjectSoftAssertions
    SoftAssertions softly;

    private TestJob job;

    @Test
    void isRepairedFromGoesOnAtAnotherParallelismAndIsRebuilt() throws Exception {
        job = new TestJob(folder, StoredSavepoint.SETTINGS + Format3.JOB);
        try (Format3 topics = new Format3()) {
            topics.inputs();
            topics.ownRecords(SAVEPOINT);
            assertThatTheSettingsAreUnedited();
            assertThatTheSweepIsUnderWay();

            SAVEPOINT.repair(job);

            assertHistory("deep b 7 cy 5 100 [seats] changed", "billed a 10 20 changed", "billed a 3 20 [seats]");
            assertStock("south a 2025-01-01");
            assertTheOtherTables();
            softly.assertThat(versionsOfMany()).containsOnlyKeys("a x 1 2", "b y 2 9", "c y 9");
            sendLateChanges(topics);
        }
        softly.assertThat(job.runOnce().err()).doesNotContain("new settings");

        assertHistory(
                "deep b 7 cy 5 50 [seats] changed",
                "deep late 7 cy 50 100 [plan] changed",
                "billed a 10 15 changed",
                "billed b 15 20 [plan] changed",
                "billed b 3 20 [seats]",
                "erased back 50",
                "lifted back 50");
        assertStock("south a 2025-01-01 2025-02-03", "north c 2025-01-01 2025-02-02");
        assertTheOtherTables();
        softly.assertThat(versionsOfMany())
                .isEqualTo(Map.of("b y 2 9", (long) Format3.MANY, "c y 9", (long) Format3.MANY));
        softly.assertThat(job.command("status").succeeded().out())
                .contains("prune of many: done")
                .doesNotContain("being applied", "no orders");
        softly.assertThat(job.command("repair").succeeded().out()).isEmpty();
        softly.assertThat(job.command("rebuild").succeeded().err())
                .contains("The outputs hold the rows that the state gives.");
    }

    private static void sendLateChanges(Format3 topics) throws Exception {
        topics.arriveAt("2025-07-01T00:00:00Z");
        topics.send(
                "crm",
                "{'id':'deep','at':50,'plan':'late'}",
                "{'id':'merged','at':150,'master':'winner'}",
                "{'id':'billed','at':15,'plan':'b'}",
                "{'id':'erased','at':5,'owner':'secret'}",
                "{'id':'erased','at':50,'plan':'back'}",
                "{'id':'blocked','at':50,'owner':'secret'}",
                "{'id':'lifted','at':50,'plan':'back'}",
                "{'id':'forgotten','at':15,'owner':'secret'}");
        topics.send(
                "archive",
                "{'id':'imported','at':10,'end':40,'seq':2,'plan':'a'}",
                "{'id':'deep','at':5,'end':190,'seq':1,'seats':7}");
        topics.extract("2025-02-01", "north c");
        topics.closeExtract("2025-02-03");
        topics.extract("2025-06-10", "north e");
    }

    private void assertThatTheSettingsAreUnedited() {
        Map<String, RecordedTable> stored =
                new SavedRun(SAVEPOINT.path()).ledger().tables();
        for (Table table : job.job().tables()) {
            softly.assertThat(stored.get(table.name()).withoutTopics())
                    .isEqualTo(TableSettings.record(table, Map.of()).withoutTopics());
        }
    }

    /** Some keys of {@code many} have met the edit and the prune, and the others neither. */
    private void assertThatTheSweepIsUnderWay() throws IOException {
        SavedRun saved = new SavedRun(SAVEPOINT.path());
        Editions editions = saved.editions(job.job(), Commits.read(job.job())).of("many");
        softly.assertThat(editions.earlier()).containsOnlyKeys(0);
        Set<List<Long>> editionsAndHorizons = new HashSet<>();
        try (SavedKeys keys = saved.keys(folder)) {
            for (int key = 0; key < Format3.MANY; key++) {
                Head head = keys.timeline("many[\"k" + key + "\"]").open().head();
                editionsAndHorizons.add(
                        List.of((long) head.edition(), head.pruned().horizon().time()));
            }
        }
        softly.assertThat(editionsAndHorizons).containsOnly(List.of(0L, Horizon.NONE.time()), List.of(1L, 3L));
    }

    private void assertHistory(String... besideTheSettled) {
        softly.assertThat(history(
                        job,
                        "t",
                        "id",
                        "plan",
                        "seats",
                        "owner",
                        "valid_from",
                        "valid_to",
                        "_changed",
                        "_end_reason",
                        "_merged_into"))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(SETTLED.stream(), Stream.of(besideTheSettled))
                        .toList());
    }

    private void assertStock(String... besideTheSettled) {
        softly.assertThat(history(job, "stock", "shop", "item", "valid_from", "valid_to"))
                .containsExactlyInAnyOrder(ArrayUtils.addAll(
                        besideTheSettled,
                        "north a 2025-01-01",
                        "north b 2025-01-01 2025-02-02",
                        "south z 2025-01-01 2025-02-01",
                        "south z 2025-02-03"));
    }

    private void assertTheOtherTables() {
        softly.assertThat(history(job, "seen", "id", "valid_from", "valid_to"))
                .containsExactlyInAnyOrder("deep 5 120", "imported 10 20");
        softly.assertThat(history(job, "copy", "id")).containsOnly("deep");
        softly.assertThat(history(job, "owners", "owner")).containsExactlyInAnyOrder("ann", "bob", "cy", "dee");
    }

    /** How many keys of {@code many} have each version. */
    private Map<String, Long> versionsOfMany() {
        return history(job, "many", "plan", "note", "valid_from", "valid_to").stream()
                .collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
    }
}
