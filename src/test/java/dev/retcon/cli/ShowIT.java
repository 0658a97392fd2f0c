package dev.retcon.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Partitions;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One job writes the same records to tables that differ in their outputs. */
@Timeout(120)
class ShowIT {
    private static final String TABLE = """
              %s:
                key: [id]
                time_type: date
                columns: {id: long, paid: decimal}
                names: {version_id: null}
                inputs: [{topic: "@NAME.in", time: ts, delete_when: {op: delete}}]
                %s
            """;
    private static final List<String> HISTORY = List.of(
            "9,1,2025-01-01,2025-02-01,false",
            "9,0.10000000000000000001,2025-02-01,,true",
            "10,3,2025-01-01,2025-03-01,false");

    private static TestJob job;

    @BeforeAll
    static void runTheJob(@TempDir Path folder) {
        job = new TestJob(
                folder,
                "tables:\n" + TABLE.formatted("plain", "") + TABLE.formatted("shared", "")
                        + only("wrapped", "rows: history, style: upsert, schema: connect")
                        + only("logged", "rows: history, style: retract, schema: connect")
                        + only("latest", "rows: current, style: retract"));
        job.send(
                "{\"id\":10,\"ts\":\"2025-01-01\",\"paid\":3}",
                "{\"id\":10,\"ts\":\"2025-02-01\",\"paid\":4}",
                "{\"id\":9,\"ts\":\"2025-02-01\",\"paid\":0.10000000000000000001}",
                "{\"ts\":\"2025-01-01\"}");
        job.runOnce();
        job.send(
                "{\"id\":9,\"ts\":\"2025-01-01\",\"paid\":1}",
                "{\"id\":10,\"ts\":\"2025-02-01\",\"paid\":3}",
                "{\"id\":10,\"ts\":\"2025-03-01\",\"op\":\"delete\"}");
        job.runOnce();
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "wrapped", "logged"})
    void anyHistoryOutputGivesTheSameRows(String table) {
        assertThat(rows(table)).isEqualTo(HISTORY);
        assertThat(rows(table, "--current")).containsExactly("9,0.10000000000000000001");
        assertThat(rows(table, "--key", "10", "--as-of", "2025-02-15")).containsExactly(HISTORY.get(2));
    }

    @Test
    void theLogIsInTheOrderInWhichItWasWritten() {
        assertThat(rows("plain", "--changes", "--key", "9"))
                .map(row -> row.replaceFirst("(,[^,]+){2}$", ""))
                .containsExactly(HISTORY.get(1) + ",INSERT,false", HISTORY.get(0) + ",INSERT,false");
        assertThat(job.command("show", "--table", "plain", "--format", "html").out())
                .contains("was put in", "was taken out");
    }

    @Test
    void saysWhatAMissingOutputCannotGive() {
        assertThat(rows("latest")).containsExactly("9,0.10000000000000000001");
        assertThat(show("latest").err()).contains("has no history output");
        assertThat(show("latest", "--as-of", "2025-01-01").refused()).contains("rows: history");
        assertThat(show("wrapped", "--changes").refused()).contains("style: retract");
        assertThat(job.command("show").err()).contains("--table: plain, shared, wrapped, logged, latest");
    }

    @Test
    void listsRejectionsOfOneTableOrOfAll() {
        assertThat(rows("plain", "--rejected"))
                .singleElement()
                .asString()
                .startsWith("plain," + job.topic("in") + ",0,3,missing_key,");
        assertThat(job.command("show", "--rejected", "--format", "jsonl").out()).hasLineCount(5);
    }

    @Test
    void aKeyIsReadFromItsOwnPartitionOnly() {
        String topic = job.topic("shared.history");
        int partitions = 2;
        int elsewhere = (Partitions.of("{\"id\":9}".getBytes(UTF_8), partitions) + 1) % partitions;
        byte[] stray = "{\"id\":9,\"valid_from\":\"2030-01-01\"}".getBytes(UTF_8);
        try (KafkaProducer<byte[], byte[]> producer =
                Clients.producer(TestBroker.shared().settings())) {
            producer.send(new ProducerRecord<>(topic, elsewhere, stray, stray));
            producer.send(new ProducerRecord<>(topic, elsewhere, "junk".getBytes(UTF_8), stray));
        }

        assertThat(show("shared").out()).contains("2030-01-01");
        assertThat(show("shared").err()).contains("are left out: 1.");
        assertThat(rows("shared", "--key", "9")).isEqualTo(HISTORY.subList(0, 2));
    }

    private static String only(String table, String output) {
        return TABLE.formatted(table, "outputs: [{topic: \"@NAME." + table + "\", " + output + "}]");
    }

    private static List<String> rows(String table, String... options) {
        return show(table, options).succeeded().out().lines().skip(1).toList();
    }

    private static Outcome show(String table, String... options) {
        return job.command(
                "show",
                Stream.concat(Stream.of("--table", table, "--format", "csv"), Stream.of(options))
                        .toArray(String[]::new));
    }
}
