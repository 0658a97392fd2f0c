package dev.retcon.formats;

import static dev.retcon.restart.Story.event;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.restart.Story;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A savepoint of state format 1 opens whole. It was taken at parallelism 2 from {@link #TABLE} and {@link #events}.
 * Never make it again, and never change those two: if this test fails, the change needs a migration.
 */
class StateFormatIT {
    static final String TABLE = """
            key: [id]
            time_type: number
            track_except: [visit]
            inputs:
              - topic: format-1.in
                time: ts
                sequence: [seq]
                delete_when: {op: delete}
                restore_when: {op: restore}
                erase_when: {op: erase}
            """;

    static String[] events() {
        List<String> events = new ArrayList<>();
        // Enough pages for a directory of two levels, most of them within long versions.
        for (int i = 0; i < 1200; i++) {
            events.add(i % 300 == 0 ? event("deep", i * 10, "plan", "p" + i) : event("deep", i * 10, "visit", "v" + i));
        }
        events.addAll(List.of(
                event("deleted", 10, "plan", "free"),
                event("deleted", 30, "op", "delete"),
                event("only deleted", 30, "op", "delete"),
                event("erased", 10, "mail", "gone@example.com"),
                event("erased", 20, "op", "erase"),
                event("erased", 30, "plan", "pro"),
                "{\"id\":\"Zoë\",\"ts\":10,\"seq\":2,\"home\":{\"city\":\"Lyon\",\"zip\":null},\"tags\":[1,2.5]}",
                "{\"id\":\"Zoë\",\"ts\":10,\"seq\":\"b\",\"plan\":\"free\"}"));
        return events.toArray(String[]::new);
    }

    @Test
    void isRepairedFromAndGoesOnAtAnotherParallelism(@TempDir Path folder) {
        Story story = new Story(folder, StoredSavepoint.SETTINGS, TABLE);
        story.send(events());
        StoredSavepoint.ofFormat(1).repair(story.job);
        story.assertTables();

        story.send(
                event("deep", 4505, "city", "Oslo"),
                event("deep", 5, "plan", "trial"),
                event("deleted", 20, "city", "Lyon"),
                event("deleted", 40, "op", "restore"),
                event("only deleted", 10, "plan", "free"),
                event("erased", 15, "mail", "late@example.com"),
                event("erased", 25, "city", "Lyon"),
                "{\"id\":\"Zoë\",\"ts\":10,\"seq\":1,\"home\":{\"city\":\"Nice\",\"zip\":\"06000\",\"floor\":3}}");

        assertThat(story.job.runOnce().out()).contains(": 8 records read");
        story.assertTables();
        story.job
                .command("undo", "--partition=0", "--offsets=250-650", "--write")
                .succeeded();
        story.expectUndo(250, 650, null);
        story.job.runOnce();
        story.assertTables();
        story.assertPromises();
    }
}
