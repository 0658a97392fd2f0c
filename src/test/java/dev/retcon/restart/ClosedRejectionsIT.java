package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.reference.Json;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class ClosedRejectionsIT {
    private static final String TABLES = """
            tables:
              t: {key: id, time_type: number, columns: {n: long}, inputs: {topic: "@NAME.in", time: ts, row: data%s}}
              u: {key: id, time_type: number, columns: {n: long}, inputs: {topic: "@NAME.in", time: ts, row: data%<s}}
            """;

    private TestJob job;

    @Test
    void aRebuildAnUndoAndAnEraseEachCloseTheirOwn(@TempDir Path folder) throws IOException {
        job = new TestJob(folder, TABLES.formatted(""));
        String typo = "{\"ts\":1,\"data\":[{\"id\":\"b\",\"n\":\"7x\"},{\"id\":\"c\",\"n\":3}]}";
        job.send(row("a", "NA"), typo, row("d", "secret"), row("e", "never"), row("f", "\u009b"));
        job.runOnce();
        assertThat(openRecords()).isEqualTo(5);

        job.command("erase", "--table=t", "--table=u", "--key=d", "--write").succeeded();
        job.command("undo", "--table=t", "--key=f", "--partition=0", "--offsets=3-4", "--write")
                .succeeded();
        job.edit(TABLES.formatted(", null_values: [NA]"));
        job.command("rebuild", "--write").succeeded();
        assertThat(openRecords()).isEqualTo(3);
        String raw = job.command("show", "--rejected", "--raw").succeeded().out();
        assertThat(raw.lines()).containsExactly(typo, row("e", "never"), row("f", "\\u009b"));

        Path mended = Files.writeString(
                folder.resolve("mended.jsonl"),
                raw.lines().findFirst().orElseThrow().replace("7x", "7"));
        job.command("load", mended.toString()).succeeded();
        job.command("undo", "--partition=0", "--offsets=1", "--write").succeeded();
        job.runOnce();

        assertThat(job.rows("t.current").stream()
                        .map(row -> Json.parse(row).get("n").asText()))
                .containsExactly("null", "7", "3");
        assertThat(listed("--table=t", "--all")).containsExactly("0 rebuild", "1 undo", "2 erase", "3 ", "4 undo");
        assertThat(listed("--table=u")).containsExactly("3 ", "4 ");
        assertThat(job.command("show", "--rejected", "--all", "--raw").out())
                .contains("NA")
                .doesNotContain("secret");

        job.edit(TABLES.formatted(""));
        job.command("rebuild", "--write", "--table=t").succeeded();
        assertThat(listed("--table=t")).as("rejected again").containsExactly("0 ", "3 ");
    }

    private static String row(String id, String n) {
        return "{\"ts\":1,\"data\":{\"id\":\"" + id + "\",\"n\":\"" + n + "\"}}";
    }

    private long openRecords() {
        return Json.parse(job.command("status", "--format=json").out())
                .at("/rejections/0/records")
                .asLong();
    }

    private List<String> listed(String... options) {
        Outcome shown = job.command("show", ArrayUtils.addAll(options, "--rejected", "--format=jsonl"))
                .succeeded();
        return shown.out()
                .lines()
                .map(Json::parse)
                .map(row -> row.get("offset") + " " + row.path("closed_by").asText(""))
                .sorted()
                .toList();
    }
}
