package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.local.Broker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The purge goes by a record's own time, and the table by the time to which {@code sequence_wins} has moved it. */
class MovedPastAnEraseIT {
    @Test
    void aRebuildKeepsTheChangeOnceItsRecordIsPurged(@TempDir Path folder) throws IOException {
        TestJob job = new TestJob(folder, "");
        Files.writeString(
                job.file(),
                "{name: crm, tables: {t: {key: [id], inputs: [{topic: in, time: t, sequence: [n], sequence_wins: 1d}]}}}");
        Path file = Files.writeString(
                folder.resolve("in.csv"),
                "id,t,n,tier\na,2025-01-01T12:00:00Z,1,free\na,2025-01-01T10:00:00Z,2,gold\n");
        try (Broker unused = Broker.open(job.job(), notice -> {})) {
            job.command("load", file.toString()).succeeded();
            job.command("erase", "--key=a", "--until=2025-01-01T11:00:00Z", "--write")
                    .succeeded();
        }
        job.runOnce();

        job.command("rebuild", "--write").succeeded();

        assertThat(job.command("show", "--current", "--format=csv").succeeded().out())
                .contains("a,gold");
    }
}
