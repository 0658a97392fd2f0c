package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import dev.retcon.testkit.Avro;
import dev.retcon.testkit.MemoryRegistry;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rebuilds for which records, their schemas or the state are gone. */
class RebuildLossesIT {
    private static final String ACCEPT = "accept_input_loss: true\n";

    @TempDir
    Path folder;

    @Test
    void eachLossIsRefusedUntilItIsAcceptedAndIsThenNamed() throws Exception {
        String table = "tables: {t: {key: [id], time_type: number, inputs: [{topic: \"@NAME.in\", time: ts}%s]}}";
        String both = table.formatted(", {topic: \"@NAME.side\", time: ts}");
        Story story = new Story(folder);
        TestJob job = story.job;
        job.edit(both);
        job.send(event("old", 1, "mail", "m"));
        job.sendTo(job.topic("side"), List.of(event("side", 1, "mail", "m")));
        job.runOnce();
        job.edit(table.formatted(""));
        job.runOnce();

        job.edit(both);
        job.sendTo(job.topic("side"), List.of(event("unread", 1, "mail", "m")));
        story.expire("side");
        assertThat(job.command("rebuild").refused()).contains("offsets 1 to 1", job.topic("side"), "for this rebuild");

        TestBroker.shared().admin().deleteTopics(List.of(job.topic("in"))).all().get();
        await().until(() -> Topics.describe(job.job(), job.topic("in")).isEmpty());
        job.send(event("new", 1, "mail", "m"));
        job.edit(ACCEPT + both);
        Outcome rebuilt = job.command("rebuild", "--write").succeeded();
        assertThat(rebuilt.err()).contains("offsets 1 to 1", "made anew", "Going on with accept_input_loss");
        assertThat(rebuilt.out()).contains("read again: 1.", "are gone: 2.");

        job.edit(both);
        job.send(event("next", 1, "mail", "m"));
        assertThat(job.runOnce().out()).contains(": 1 record read");
        assertThat(ids(job)).containsExactly("new", "next", "old", "side");

        FileUtils.deleteDirectory(job.stateFolder().toFile());
        job.edit(ACCEPT + both);
        assertThat(job.command("rebuild", "--write").succeeded().err())
                .contains("is lost", "Going on with accept_input_loss");
        assertThat(ids(job)).containsExactly("new", "next");
    }

    @Test
    void avroIsReadAndWrittenAgainAndALostSchemaCostsNoVersion() throws Exception {
        Schema written = Avro.schema("{'type':'record','name':'R','fields':[{'name':'id','type':'string'},"
                + "{'name':'ts','type':'long'},{'name':'mail','type':'string'}]}");
        String settings = """
                schema_registry: {url: '%s'}
                tables:
                  t:
                    key: [id]
                    time_type: number
                    columns: {%s: string}
                    inputs: [{topic: "@NAME.in", time: ts, nulls: clear, fields: {%2$s: mail}}]
                    outputs:
                      - {topic: "@NAME.rows", rows: current, style: upsert, schema: avro}
                      - {topic: "@NAME.log", rows: current, style: retract, schema: avro}
                """;
        try (MemoryRegistry registry = new MemoryRegistry()) {
            TestJob job = new TestJob(folder, settings.formatted(registry.url(), "mail"));
            int lasting = registry.add("lasting", written.toString());
            int passing = registry.add("passing", written.toString());
            Topics.prepareInput(job.job(), job.topic("in"));
            try (var producer = Clients.producer(TestBroker.shared().settings())) {
                for (byte[] value : List.of(
                        Avro.framed(lasting, written, "{'id':'a','ts':1,'mail':'A'}"),
                        Avro.framed(passing, written, "{'id':'b','ts':1,'mail':'B'}"))) {
                    producer.send(new ProducerRecord<>(job.topic("in"), value)).get();
                }
            }
            job.runOnce();

            registry.forget(passing);
            job.edit(settings.formatted(registry.url(), "email"));
            assertThat(job.command("rebuild").refused()).contains("does not give their schemas: 1.", "schema_registry");

            job.edit(ACCEPT + settings.formatted(registry.url(), "email"));
            assertThat(job.command("rebuild", "--write").succeeded().out())
                    .contains("read again: 1.", "are gone: 1.", "0 new");
            for (String output : List.of("rows", "log")) {
                Map<String, String> last = new HashMap<>();
                job.records(output).forEach(record -> {
                    GenericRecord row =
                            Avro.read(record.value(), Avro.schema(registry.schema(Avro.idOf(record.value()))));
                    last.put(
                            row.get("id").toString(),
                            row.hasField("email") ? String.valueOf(row.get("email")) : "none");
                });
                assertThat(last).isEqualTo(Map.of("a", "A", "b", "B"));
            }
            assertThat(job.runOnce().out()).contains(": 0 records read");
        }
    }

    private static List<String> ids(TestJob job) {
        return job.rows("t.current").stream().map(row -> row.split("\"", -1)[3]).toList();
    }
}
