package dev.retcon.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.testkit.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MergesTest {
    @TempDir
    Path folder;

    @Test
    void aRecordThatNamesASurvivorEndsItsKeyAsMerged() throws IOException {
        assertThat(rows(
                        "{topic: in, time: t, merged_into: master}",
                        "id,t,n,master\na,1,1,\nb,1,2,\nc,1,3,c\nb,2,,a\n"))
                .containsExactly("a,1,1,,,", "b,2,1,2,merged,a", "c,3,1,,,");
    }

    @Test
    void anEraseOfTheSurvivorCoversTheWholeChain() throws IOException {
        assertThat(rows(
                        "{topic: in, time: t, merged_into: master, erase_when: {op: erase}}",
                        "id,t,n,master,op\na,1,1,,\nb,1,2,,\nc,1,3,,\nd,1,4,,\nc,2,,b,\nb,3,,a,\na,4,,,erase\n"))
                .containsExactly("d,4,1,,,");
    }

    @Test
    void theSurvivorIsSpelledAsAKeyIs() throws IOException {
        assertThat(rows(
                        "{topic: in, time: t, merged_into: master, fields: {id: {apply: [lower]}}}",
                        "id,t,n,master\nb,1,2,\nb,2,,A\n"))
                .containsExactly("b,2,1,2,merged,a");
    }

    @Test
    void hubSpotNeedsNoSetting() throws IOException {
        String events = """
            {"subscriptionType":"contact.creation","objectId":7,"occurredAt":1700000000000}
            {"subscriptionType":"contact.merge","primaryObjectId":8,"mergedObjectIds":[7],"occurredAt":1700000001000}
            """;
        assertThat(preview(
                        "key: [objectId], inputs: [{topic: in, format: hubspot, object: contact}]", "in.jsonl", events))
                .singleElement(InstanceOfAssertFactories.STRING)
                .startsWith("7,")
                .endsWith(",merged,8");
    }

    @Test
    void anExplanationShowsAMergeOnBothSides() throws IOException {
        rows("{topic: in, time: t, merged_into: master}", "id,t,n,master\na,1,1,\nb,1,2,\nb,2,,a\n");

        assertThat(explain("b")).contains("was merged into a; ended the key");
        assertThat(explain("a")).contains("took in b;");
    }

    private String explain(String key) {
        String job = folder.resolve("job.yaml").toString();
        return Outcome.of("preview", job, folder.resolve("in.csv").toString(), "--explain", "--key", key)
                .succeeded()
                .out();
    }

    private List<String> rows(String input, String csv) throws IOException {
        return preview("key: [id], time_type: number, inputs: [" + input + "]", "in.csv", csv);
    }

    private List<String> preview(String table, String file, String text) throws IOException {
        Path job = Files.writeString(
                folder.resolve("job.yaml"),
                "{name: j, tables: {t: {" + table
                        + ", add_columns: [_end_reason, _merged_into], names: {version_id: null, is_current: null}}}}");
        return Outcome.of(
                        "preview",
                        job.toString(),
                        Files.writeString(folder.resolve(file), text).toString(),
                        "--format",
                        "csv")
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
    }
}
