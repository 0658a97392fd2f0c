package dev.retcon.restart;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flink's state reader only shows its faults on many keys that have pages, at a max parallelism above 128. */
class RepairAtScaleIT {
    private static final int KEYS = 3_000;

    @Test
    void aHealthyJobNeedsNoRepairAndAnEditIsWrittenOnce(@TempDir Path folder) {
        Story story = new Story(folder);
        List<String> events = new ArrayList<>();
        for (int key = 0; key < KEYS; key++) {
            // Two thirds have several pages. The others lie between them in the state, with only a head.
            for (int time = 0; time < (key % 3 == 0 ? 2 : 85); time++) {
                events.add("{\"id\":\"k%d\",\"ts\":%d,\"plan\":\"p%d\",\"seats\":%d}"
                        .formatted(key, time, time / 40, time / 70));
            }
        }
        story.send(events.toArray(String[]::new));
        story.job.runOnce();

        assertThat(story.job.command("repair").succeeded().out()).isEmpty();

        story.edit("", Story.TABLE + "track: [plan]\n");
        story.job.command("repair", "--write").succeeded();
        story.assertTables();
    }
}
