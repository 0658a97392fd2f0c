package dev.retcon.databases;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** All that a connector sent, in its order, and what the table held in the end. */
record Recording(List<Event> events, List<Map<String, String>> table) {
    private static final String JOB = """
            tables:
              customer:
                key: [id]
                inputs:
                  - {topic: "@NAME.in", format: debezium}
            """;

    private static final Set<String> RETCONS_COLUMNS = Set.of("valid_from", "valid_to", "is_current", "version_id");
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The first event of a key that is of a kind. */
    Event first(int id, Predicate<Event> kind) {
        return events.stream()
                .filter(event -> event.id() == id && kind.test(event))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No such event for the id " + id));
    }

    /** The last change of a key that was streamed. */
    Event lastChange(int id) {
        return events.stream()
                .filter(event -> event.id() == id && event.isStreamed())
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new AssertionError("No change for the id " + id));
    }

    /** Asserts that time alone would put a key's last change behind an event that was sent before it. */
    void assertDatedBeforeWhatItFollows(int id, Predicate<Event> kind) {
        Event followed = first(id, kind);
        Event change = lastChange(id);
        assertThat(events.indexOf(change)).as("the place of %s", change).isGreaterThan(events.indexOf(followed));
        assertThat(change.micros()).as("the time of %s", change).isLessThan(followed.micros());
    }

    void assertEnvelopesGiveTheTable(Path folder) throws Exception {
        assertGivesTheTable(new TestJob(folder, JOB), events);
    }

    void assertFlattenedEventsGiveTheTable(Path folder) throws Exception {
        Recipe recipe = Recipe.read();
        assertGivesTheTable(new TestJob(folder, recipe.jobFile()), recipe.flatten(events));
    }

    /** The job stops halfway, so that changes meet both in one batch and through its state. */
    private void assertGivesTheTable(TestJob job, List<Event> log) throws Exception {
        Input input = new Input(job);
        input.deliver(log.subList(0, log.size() / 2));
        input.deliver(log.subList(log.size() / 2, log.size()));

        assertThat(job.records("rejected")).isEmpty();
        List<Map<String, String>> current =
                job.rows("customer.current").stream().map(Recording::values).toList();
        assertThat(current.stream().filter(row -> !table.contains(row)))
                .as("current rows that the database does not have")
                .isEmpty();
        assertThat(table.stream().filter(row -> !current.contains(row)))
                .as("rows of the database that are not current")
                .isEmpty();
    }

    private static Map<String, String> values(String row) {
        try {
            Map<String, String> values = JSON.readValue(row, new TypeReference<TreeMap<String, String>>() {});
            values.entrySet()
                    .removeIf(column -> column.getValue() == null || RETCONS_COLUMNS.contains(column.getKey()));
            return values;
        } catch (JsonProcessingException e) {
            throw new AssertionError("Not a row of plain values: " + row, e);
        }
    }
}
