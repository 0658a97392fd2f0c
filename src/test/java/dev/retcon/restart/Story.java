package dev.retcon.restart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.reference.Logged;
import dev.retcon.reference.Model;
import dev.retcon.reference.OutputChecker;
import dev.retcon.reference.Settings;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The life of a job with one table, {@code t}, and the model's view of what that table should hold. */
public final class Story {
    static final String TABLE = """
            key: [id]
            time_type: number
            inputs:
              - {topic: "@NAME.in", time: ts, delete_when: {op: delete}, erase_when: {op: erase}}
            """;

    public final TestJob job;

    private final Model model;
    private Settings settings;
    private long sent;

    public Story(Path folder, String jobSettings, String table) {
        job = new TestJob(folder, jobFile(jobSettings, table));
        settings = settingsOf(table);
        model = new Model(settings);
    }

    Story(Path folder) {
        this(folder, "", TABLE);
    }

    /** A change of one field. */
    public static String event(String id, int time, String field, String value) {
        return "{\"id\":\"%s\",\"ts\":%d,\"%s\":\"%s\"}".formatted(id, time, field, value);
    }

    void edit(String jobSettings, String table) {
        job.edit(jobFile(jobSettings, table));
        settings = settingsOf(table);
        model.edit(settings);
    }

    public void send(String... events) {
        job.send(events);
        expect(events);
    }

    /** Saves the events as a file, and loads that. Returns the load's id. */
    String load(String file, List<String> events) throws IOException {
        Path path = Files.write(job.file().resolveSibling(file), events);
        Outcome loaded = job.command("load", path.toString()).succeeded();
        expect(events.toArray(String[]::new));
        return loaded.out().replaceFirst("(?s).*Load id: (\\S+).*", "$1");
    }

    /** Tells the model that the events with these numbers, from 0, are taken back; with an id, only that key's. */
    public void expectUndo(long first, long last, String id) {
        model.undo(record -> record.offset() >= first && record.offset() <= last, id == null ? null : keyOf(id));
    }

    void expectErase(String id, int until) {
        model.erase(keyOf(id), Integer.toString(until));
    }

    private static String keyOf(String id) {
        return "{\"id\":\"" + id + "\"}";
    }

    /** Tells the model alone. */
    void expect(String... events) {
        for (String event : events) {
            model.add(new Logged(job.job().tables().get(0).inputs().get(0).topic(), 0, sent++, 0, event));
        }
    }

    List<String> history() {
        return model.history();
    }

    /** The three default outputs hold the model's tables. */
    public void assertTables() {
        assertTables("t.history", "t.changes", "t.current");
    }

    void assertTables(String history, String changes, String current) {
        assertThat(model.history()).isNotEmpty();
        assertThat(job.rows(history)).containsExactlyInAnyOrderElementsOf(model.history());
        assertThat(replay(changes)).containsExactlyInAnyOrderElementsOf(model.history());
        assertThat(job.rows(current)).containsExactlyInAnyOrderElementsOf(model.current());
    }

    /** Every record of the history outputs kept the promises, which holds as long as the settings stay the same. */
    public void assertPromises() {
        Map.of("t.history", "upsert", "t.changes", "retract").forEach((topic, style) -> {
            OutputChecker checker = OutputChecker.of(settings, "history", style);
            job.records(topic).forEach(record -> checker.accept(record.partition(), record.key(), record.value()));
            checker.checkComplete();
        });
    }

    /** The rows that a retract log leaves, with the row's own key and start telling them apart. */
    List<String> replay(String log) {
        Map<String, String> rows = new TreeMap<>();
        for (ConsumerRecord<byte[], byte[]> record : job.records(log)) {
            String value = new String(record.value(), UTF_8);
            String row = value.substring(0, value.indexOf(",\"_action\"")) + "}";
            String identity = new String(record.key(), UTF_8) + row.replaceFirst(".*?(\"valid_from\":\\d+|$).*", "$1");
            if (value.contains("\"_action\":\"INSERT\"")) {
                assertThat(rows.put(identity, row))
                        .as("a row under the INSERT of %s", row)
                        .isNull();
            } else if (value.contains("\"_action\":\"DELETE\"")) {
                assertThat(rows.remove(identity))
                        .as("the row of the DELETE of %s", row)
                        .isNotNull();
            }
        }
        return new ArrayList<>(rows.values());
    }

    /** Does what retention would, to all of {@code NAME.suffix}. */
    void expire(String suffix) throws Exception {
        Map<TopicPartition, RecordsToDelete> ends = highWatermarks(suffix).entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, end -> RecordsToDelete.beforeOffset(end.getValue())));
        TestBroker.shared().admin().deleteRecords(ends).all().get();
    }

    /** How many records of {@code NAME.suffix} have reached the broker, committed or not. */
    long reachedBroker(String suffix) throws Exception {
        return highWatermarks(suffix).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private Map<TopicPartition, Long> highWatermarks(String suffix) throws Exception {
        var admin = TestBroker.shared().admin();
        String topic = job.topic(suffix);
        Map<TopicPartition, OffsetSpec> asked =
                admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic).partitions().stream()
                        .collect(Collectors.toMap(
                                info -> new TopicPartition(topic, info.partition()), info -> OffsetSpec.latest()));
        return admin.listOffsets(asked).all().get().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, end -> end.getValue().offset()));
    }

    private Settings settingsOf(String table) {
        return Settings.of(table.replace("@NAME", job.name()));
    }

    private static String jobFile(String jobSettings, String table) {
        return jobSettings + "tables:\n  t:\n" + table.indent(4);
    }
}
