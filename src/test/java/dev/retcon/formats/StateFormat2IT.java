package dev.retcon.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A savepoint of state format 2 opens whole. {@link Format2} says what it holds. Never make it again: if this test
 * fails, the change needs a migration.
 */
class StateFormat2IT {
    private static final String JOB = StoredSavepoint.SETTINGS
            + Format2.JOB
            + "  later: {key: [id], time_type: date, inputs: [{topic: format-2.archive, time: day}]}\n";

    private static final List<String> SETTLED = List.of(
            "both free 2025-01-01 2025-02-01",
            "both paid 1 2025-02-01",
            "dropped paid 1 2025-02-01 2025-02-02",
            "spared paid 1 2025-02-01",
            "truncated free 2024-01-01 2024-01-10",
            "moved pro 2025-03-05",
            "deep p100 7 2025-04-11");

    @Test
    void isRepairedFromAndGoesOnAtAnotherParallelism(@TempDir Path folder) throws Exception {
        TestJob job = new TestJob(folder, JOB);
        try (Format2 topics = new Format2()) {
            topics.inputs();
            topics.doneOrders();
            topics.sweepingOrder();

            StoredSavepoint.ofFormat(2).repair(job);

            assertHistory(
                    job,
                    "swept wrong 2025-01-01",
                    "deep p0 7 2025-01-01 2025-03-01",
                    "deep wrong 7 2025-03-01 2025-04-11",
                    "lacking paid 1 2025-02-01",
                    "imported free 2025-01-01 2025-03-01");
            assertThat(job.rows("contact.history")).singleElement().asString().contains("merged@example.com");

            topics.closeExtract("2025-02-03", 1);
            topics.send("archive", "{'id':'imported','day':'2025-02-01','end':null,'plan':'pro'}");
            topics.send(
                    "crm",
                    "{'id':'deep','day':'2025-02-10','plan':'late'}",
                    "{'id':'erased','day':'2025-02-01','plan':'secret'}",
                    "{'id':'moved','day':'2025-03-04','pos':1000,'plan':'stale'}",
                    "{'id':'unheard','day':'2024-01-05','plan':'free'}");
        }
        job.command("erase", "--table=contact", "--key=1", "--write").succeeded();

        assertThat(job.runOnce().out())
                .as("6 new records, and 3 for the new table")
                .contains(": 9 records read");
        assertHistory(
                job,
                "deep p0 7 2025-01-01 2025-02-10",
                "deep late 7 2025-02-10 2025-04-11",
                "lacking paid 1 2025-02-01 2025-02-03",
                "imported free 2025-01-01 2025-02-01",
                "imported pro 2025-02-01",
                "unheard free 2024-01-05 2024-01-10");
        assertThat(job.rows("t.current"))
                .contains("{\"id\":\"deep\",\"plan\":\"p100\",\"seats\":7,\"visit\":149"
                        + Format2.wide(",\"c%1$d\":%1$d") + "}");
        assertThat(job.rows("contact.history")).as("merged into the erased id").isEmpty();
        assertThat(job.rows("later.current")).singleElement().asString().contains("deep");
        assertThat(job.command("status").succeeded().out())
                .contains("t: 1 change, the first until 2999-01-01", "sweeping: undo some records: done")
                .doesNotContain("pending");
        assertThat(job.command("repair").succeeded().out()).isEmpty();
    }

    private static void assertHistory(TestJob job, String... besideTheSettled) {
        assertThat(StoredSavepoint.history(job, "t", "id", "plan", "seats", "valid_from", "valid_to"))
                .containsExactlyInAnyOrderElementsOf(Stream.concat(SETTLED.stream(), Stream.of(besideTheSettled))
                        .toList());
    }
}
