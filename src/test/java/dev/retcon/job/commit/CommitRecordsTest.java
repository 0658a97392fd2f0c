package dev.retcon.job.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.config.Table;
import dev.retcon.config.file.JobFile;
import dev.retcon.job.progress.ReadOffset;
import dev.retcon.job.progress.RunCounts;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.state.Documents;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a released job has left in its commits topic must stay readable. */
class CommitRecordsTest {
    @Test
    void keys() {
        Table table = JobFile.parse(
                        "{name: j, tables: {t: {key: id, inputs: [{topic: in, time: ts}]}}}", Path.of("."), Map.of())
                .table("t");
        assertThat(List.of(
                        CommitRecords.markKey("w", 0),
                        CommitRecords.progressKey(table, table.inputs().get(0), 2),
                        CommitRecords.countsKey("w"),
                        CommitRecords.REPAIR))
                .containsExactly("mark/w/0", "read/t/in/0/2", "run/w", "repair");
    }

    @Test
    void values() {
        assertRead("{'offset':1,'run':2,'addedLater':true}", new ReadOffset(1, 2));
        assertRead(
                "{'run':1,'updated':2,'read':3,'skipped':4,'rejected':5,'written':6}", new RunCounts(1, 2, 3, 4, 5, 6));
        assertRead(
                "{'finished':true,'marks':{'mark/w/0':{'checkpoint':1,'token':'x'}},'revision':2,'tables':{}}",
                new RepairNote(true, Map.of("mark/w/0", new Mark(1, "x")), 2, Map.of(), null, null));
    }

    private static void assertRead(String json, Object document) {
        Object read = Documents.read(json.replace('\'', '"').getBytes(UTF_8), document.getClass());
        assertThat(read).isEqualTo(document);
    }
}
