package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.kafka.client.TopicReader;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The books are closed, and then come a late file, an undo, an erase, a prune and the end of the log's retention. */
@Timeout(180)
class KnownAtIT {
    private static final String TABLES = """
            tables:
              t:
                key: [id]
                time_type: date
                columns: {tier: string, seats: long}
                names: {version_id: null, is_current: null}
                inputs: [{topic: "@NAME.in", time: ts}]
              unlogged:
                key: [id]
                inputs: [{topic: "@NAME.in", time: ts}]
                outputs: [{topic: "@NAME.unlogged", rows: history, style: upsert}]
            """;

    @TempDir
    Path folder;

    private TestJob job;

    @Test
    void showsWhatWasKnownAndWhatHasMovedIt() throws Exception {
        job = new TestJob(folder, TABLES);
        load("first.csv", "ana,2020-01-01,free,1", "bo,2020-01-01,secret,2", "cy,2020-01-01,free,3");
        load("wrong.csv", "cy,2020-02-01,free,300");
        job.runOnce();
        List<String> history = rows();
        List<String> current = rows("--current");
        List<String> changes = rows("--changes");
        String closed = Instant.now().toString();

        load("late.csv", "ana,2020-03-01,gold,1", "bo,2020-03-01,plain,2");
        job.command("undo", "--file", "wrong.csv", "--write").succeeded();
        job.runOnce();
        assertThat(rows()).isNotEqualTo(history);
        assertThat(rows("--known-at", closed)).isEqualTo(history);
        assertThat(rows("--known-at", closed, "--current")).isEqualTo(current);
        assertThat(rows("--known-at", closed, "--key", "cy", "--as-of", "2020-05-01", "--columns", "seats"))
                .containsExactly("cy,300,2020-02-01,");
        assertThat(rows("--known-at", closed, "--changes")).isEqualTo(changes);
        assertThat(rows("--restated", closed))
                .satisfiesExactly(
                        ana -> assertThat(ana).matches("ana,2020-03-01,.*,tier,free,gold,.*Z,change .*late.csv"),
                        bo -> assertThat(bo).startsWith("bo,2020-03-01,"),
                        cy -> assertThat(cy).matches("cy,2020-02-01,.*,seats,300,3,.*Z,undo .* of .*wrong.csv"));
        assertThat(rows("--restated", closed, "--columns", "seats")).hasSize(1);
        assertThat(rows("--restated", closed, "--as-of", "2020-02-15")).hasSize(1);
        assertThat(show("--restated", closed, "--format", "html").out()).contains("late.csv");
        assertThat(show("--format", "html").out()).containsPattern("Cause: undo .*wrong.csv");
        assertThat(job.command("show", "--table", "unlogged", "--known-at", closed)
                        .refused())
                .contains("style: retract");

        job.command("erase", "--table", "t", "--key", "bo", "--until", "2020-02-01", "--only", "--write")
                .succeeded();
        assertThat(rows("--known-at", closed, "--key", "bo")).containsExactly("bo,,,2020-01-01,");
        assertThat(rows("--restated", closed, "--key", "bo")).isEmpty();
        job.command("prune", "--table", "t", "--before", "2020-04-01", "--write")
                .succeeded();
        job.runOnce();
        assertThat(rows("--known-at", closed)).isEqualTo(history.subList(2, 4));
        assertThat(rows("--restated", closed)).singleElement().asString().startsWith("cy,");
        assertThat(show("--format", "html").out())
                .contains("Pruned at", "Erased at")
                .doesNotContain("secret");

        expireLog();
        history = rows();
        job.send("{\"id\":\"ana\",\"ts\":\"2020-06-01\",\"seats\":4}");
        job.runOnce();
        List<String> later = rows();
        String refusal = show("--known-at", closed).refused();
        Matcher earliest = Pattern.compile("can be shown is (\\S+Z)").matcher(refusal);
        assertThat(earliest.find()).as(refusal).isTrue();
        assertThat(rows("--known-at", earliest.group(1), "--key", "cy")).isEqualTo(history.subList(2, 3));
        String reopened = Instant.now().toString();
        job.send("{\"id\":\"ana\",\"ts\":\"2020-07-01\",\"seats\":5}");
        job.runOnce();
        assertThat(rows("--known-at", reopened)).isEqualTo(later);
        assertThat(rows("--restated", reopened))
                .singleElement()
                .asString()
                .contains(",seats,4,5,", "change " + job.topic("in") + "/");
    }

    private void load(String name, String... lines) throws IOException {
        Path file = Files.writeString(folder.resolve(name), "id,ts,tier,seats\n" + String.join("\n", lines) + "\n");
        job.command("load", file.toString()).succeeded();
    }

    private void expireLog() throws Exception {
        Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
        TopicReader.stableEnds(job.job().kafka(), job.topic("t.changes"))
                .forEach((partition, end) -> all.put(partition, RecordsToDelete.beforeOffset(end)));
        TestBroker.shared().admin().deleteRecords(all).all().get();
    }

    private List<String> rows(String... options) {
        return show(ArrayUtils.addAll(options, "--format", "csv"))
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
    }

    private Outcome show(String... options) {
        return job.command("show", ArrayUtils.addAll(options, "--table", "t"));
    }
}
