package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.retcon.config.Input;
import dev.retcon.config.Table;
import dev.retcon.input.RecordDecoder;
import dev.retcon.job.progress.WatchReports;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.reference.Json;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class RenamedFieldIT {
    private static final String JOB = """
            target_lag: 1s
            tables:
              t:
                key: id
                time_type: number
                columns: {tier: string, city: string}
                inputs:
                  - topic: "@NAME.in"
                    time: ts
            """;

    @Test
    void theWarningsAdviceLeadsToTheRightHistory(@TempDir Path folder) {
        TestJob job = new TestJob(folder, JOB);
        try (TestJob.Running run = job.start()) {
            job.send("{\"id\":\"a\",\"ts\":1,\"tier\":\"free\",\"city\":\"Graz\",\"fax\":\"5\"}");
            assertThat(caughtUp(job).path("warnings")).isEmpty();

            job.send(Story.event("a", 2, "customer_tier", "gold"), Story.event("a", 3, "city", "Linz"));
            assertThat(caughtUp(job).at("/unused_fields/0/fields").findValuesAsText("name"))
                    .containsExactly("customer_tier", "fax");
            run.stop().succeeded();
        }
        job.send(Story.event("a", 4, "customer_tier", "silver"));
        job.runOnce();

        JsonNode status = caughtUp(job);
        assertThat(status.at("/unused_fields/0/fields/0/values").asLong()).isEqualTo(2);
        assertThat(status.path("warnings")).hasSize(1);
        String warning = status.at("/warnings/0").asText();
        assertThat(job.command("check").succeeded().out()).contains(warning);
        assertThat(metricAtAStart(job)).isOne();

        job.edit(JOB + " ".repeat(8) + StringUtils.substringBetween(warning, "`") + "\n");
        assertThat(warning).contains("retcon rebuild JOB --write");
        job.command("rebuild", "--write").succeeded();
        job.send(Story.event("a", 5, "customer_tier", "free"));
        job.runOnce();

        assertThat(caughtUp(job).path("warnings")).isEmpty();
        assertThat(metricAtAStart(job)).isZero();
        assertThat(job.rows("t.history").stream().map(Json::parse))
                .extracting(row -> row.get("valid_from") + " " + row.get("tier").asText() + " "
                        + row.get("city").asText())
                .containsExactly("1 free Graz", "2 gold Graz", "3 gold Linz", "4 silver Linz", "5 free Linz");
    }

    private static JsonNode caughtUp(TestJob job) {
        return await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(500))
                .until(
                        () -> Json.parse(
                                job.command("status", "--format", "json").out()),
                        status -> status.at("/inputs/0/records_behind").asLong(-1) == 0);
    }

    private static int metricAtAStart(TestJob job) {
        Table table = job.job().table("t");
        Input input = table.inputs().get(0);
        return new WatchReports(
                        table, input, new RecordDecoder(table, input).watch(), "", () -> Commits.readStable(job.job()))
                .newFields();
    }
}
