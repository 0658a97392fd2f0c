package dev.retcon.restart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.retcon.cluster.JavaProcess;
import dev.retcon.config.file.JobFile;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import dev.retcon.local.Broker;
import dev.retcon.local.RetconProcess;
import dev.retcon.testkit.Avro;
import dev.retcon.testkit.MemoryRegistry;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Plants values that occur nowhere else, erases them, and searches the state folder of an embedded broker for them. */
@Timeout(240)
class PurgeIT {
    private static final Schema PEOPLE = Avro.schema("""
            {"type":"array","items":{"type":"record","name":"Person","fields":[{"name":"id","type":"long"},
              {"name":"ts","type":"string"},{"name":"name","type":["null","string"]},{"name":"note","type":"string"}]}}""");
    private static final String EVERY_KIND = """
            tables:
              plain:
                key: [id]
                columns: {name: string, seats: long}
                inputs: [{topic: plain, time: ts, nulls: clear, erase_when: {op: forget}}]
                outputs:
                  - {topic: plain.history, rows: history, style: upsert}
                  - {topic: plain.changes, rows: history, style: retract}
                  - {topic: plain.connect, rows: current, style: retract, schema: connect}
                  - {topic: plain.avro, rows: history, style: retract, schema: avro}
                  - {topic: plain.current, rows: current, style: upsert, schema: avro}
              cdc: {key: [id], inputs: [{topic: cdc, format: debezium}]}
              contact: {key: [objectId], inputs: [{topic: hubspot, format: hubspot, object: contact}]}
              line: {key: [id], inputs: [{topic: lines, row: data.rows, time: ts, rows: full}]}
              person: {key: [id], columns: {id: long, name: string}, inputs: [{topic: people, time: ts, rows: full}]}
              nightly: {key: [id], inputs: [{topic: nightly, rows: extract}]}
            """;
    private static final List<String> TABLES = List.of("plain", "cdc", "contact", "line", "person", "nightly");

    private final PlantedValues planted = new PlantedValues();
    private final List<ProducerRecord<byte[], byte[]>> unsent = new ArrayList<>();

    @TempDir
    private Path folder;

    @Test
    void erasedValuesLeaveEveryKindOfRecordAndAllElseStays() throws IOException {
        try (MemoryRegistry registry = new MemoryRegistry()) {
            writeJob("schema_registry: {url: '" + registry.url() + "'}\n" + EVERY_KIND);
            try (Broker broker = open()) {
                plantEveryKind(registry.add("people-value", PEOPLE.toString()));
                send(broker);
                loadExtract("2025-01-01", "gone-night1");
            }
            retcon("run", "--once");
            assertThat(found()).containsOnlyKeys(planted.names());
            assertThat(found().get("gone-plain1")).anyMatch(file -> file.startsWith("checkpoints/"));

            try (Broker broker = open()) {
                add("plain", "{'id':'eve','ts':'2025-06-01','op':'forget','reason':'<gone-reason>'}");
                add("hubspot", "[" + hubSpot("privacyDeletion", 1, 9, "") + "]");
                send(broker);
                retcon("erase", "--table=plain", "--key=ada", "--write");
                retcon("erase", "--table=cdc", "--key=ada", "--until=2025-02-01", "--write");
                retcon("erase", "--table=line", "--key=ada", "--write");
                retcon("erase", "--table=person", "--key=1", "--write");
                retcon("erase", "--table=nightly", "--key=ada", "--until=2025-01-15", "--write");
                assertThat(erases()).isNotEmpty().noneMatch(erase -> erase.get("complete")
                        .asBoolean());
            }
            assertThat(retcon("run", "--once").err()).contains("Purging the embedded broker");
            assertOnlyKeptValuesAreLeft();

            List<String> rows;
            try (Broker unused = open()) {
                rows = rows();
                assertThat(erases())
                        .hasSize(7)
                        .allMatch(erase -> erase.get("complete").asBoolean()
                                && erase.get("carried_out").isTextual());
                assertThat(retcon("show", "--table=plain", "--changes", "--format=jsonl")
                                .out())
                        .contains("{\"id\":\"ada\",\"valid_from\"");
                loadExtract("2025-01-10", "gone-night2");
            }
            retcon("run", "--once");
            assertOnlyKeptValuesAreLeft();
            assertThat(retcon("run", "--once")).satisfies(idle -> assertThat(idle.out() + idle.err())
                    .contains("Nothing new")
                    .doesNotContain("Purging"));

            FileUtils.deleteDirectory(stateFolder().resolve("checkpoints").toFile());
            try (Broker unused = open()) {
                String rejected = retcon("show", "--rejected", "--format=jsonl").out();
                assertThat(retcon("rebuild", "--write").out()).doesNotContain("missing", "stale", "extra");
                assertThat(rows()).isEqualTo(rows);
                assertThat(retcon("show", "--rejected", "--format=jsonl").out())
                        .isEqualTo(rejected)
                        .contains(planted.get("kept-bad"));
                retcon("undo", "--topic=lines", "--partition=0", "--offsets=0-0", "--write");
            }
            retcon("run", "--once");
            assertThat(retcon("show", "--table=line", "--format=jsonl").out()).isEmpty();
            assertOnlyKeptValuesAreLeft();
        }
    }

    @Test
    void aRunPausesToPurgeAndLeavesWhatAnotherTableCounts() throws IOException {
        writeJob("""
                target_lag: 1s
                flink: {retcon.purge.pause: 2s}
                tables:
                  plain: {key: [id], inputs: [{topic: plain, time: ts}]}
                  mail: {key: [mail], inputs: [{topic: plain, time: ts, only_when: {kind: mail}}]}
                """);
        try (Broker broker = open()) {
            add("plain", "{'id':'ada','ts':'2025-01-01','name':'<kept-held>','kind':'mail','mail':'a'}");
            add("plain", "{'id':'ada','ts':'2025-01-02','name':'<gone-last>','kind':'name'}");
            send(broker);
        }
        try (JavaProcess run = RetconProcess.start(folder.resolve("run.out"), "run", jobFile())) {
            await().atMost(Duration.ofMinutes(1)).until(() -> run.output().contains("So far"));
            // This guest stays throughout, as sync would.
            try (Broker guest = open()) {
                retcon("erase", "--table=plain", "--key=ada", "--until=2025-02-01", "--write");
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> run.output().matches("(?s).*Paused for a purge.*Running crm.*"));
                add("plain", "{'id':'bob','ts':'2025-01-02','name':'<kept-later>'}");
                send(guest);
                await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                    assertThat(retcon("show", "--table=plain").out()).contains(planted.get("kept-later"));
                    assertOnlyKeptValuesAreLeft();
                });
                assertThat(retcon("status").out())
                        .contains("plain: incomplete, since records with the values still count in the table mail");
            }
            run.signal("TERM");
            run.awaitSuccess(Duration.ofMinutes(1));
        }
    }

    @Test
    void aQuietJobOnItsUsersBrokerCompactsItsStateAndTellsWhenTheTopicsExpire() throws IOException {
        TestJob job = new TestJob(folder, "target_lag: 1s\nflink: {retcon.purge.pause: 3s}\n" + TestJob.CUSTOMERS);
        job.send(
                planted.plant("{'id':'ada','ts':'2025-01-01','name':'<gone-first>'}"),
                planted.plant("{'id':'bob','ts':'2025-01-01','name':'<gone-second>'}"));
        try (TestJob.Running unused = job.start()) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> job.rows("customer.current").size() == 2);
            assertThat(planted.found(job.stateFolder())).containsOnlyKeys("gone-first", "gone-second");
            job.command("erase", "--key=ada", "--write").succeeded();
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> assertThat(planted.found(job.stateFolder()))
                    .doesNotContainKey("gone-first"));
            // This one comes within the pause, and no record follows it.
            job.command("erase", "--key=bob", "--write").succeeded();
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> assertThat(planted.found(job.stateFolder()))
                    .isEmpty());
            await().untilAsserted(() -> assertThat(
                            job.command("status").succeeded().out())
                    .containsSubsequence(
                            "carried out at", "the state: purged at", "carried out at", "the state: purged at")
                    .containsPattern("customer.current: removed by retention by \\d{4}-"));
        }
        assertThat(job.records("in")).allMatch(record -> record.value().length > 0);
    }

    @Test
    void prunedValuesLeaveAndARebuildOrANewTableKeepsTheCurrentRows() throws IOException {
        String tables = """
                tables:
                  plain:
                    key: [id]
                    inputs: [{topic: plain, time: ts}]
                    outputs:
                      - {topic: plain.history, rows: history, style: upsert}
                      - {topic: plain.changes, rows: history, style: retract}
                      - {topic: plain.current, rows: current, style: upsert}
                      - {topic: plain.log, rows: current, style: retract}
                """;
        writeJob(tables);
        try (Broker broker = open()) {
            add("plain", "{'id':'ada','ts':'2019-01-01','born':'<kept-never-set-again>'}");
            add("plain", "{'id':'ada','ts':'2020-01-01','name':'<gone-name>'}");
            add("plain", "{'id':'bob','ts':'2020-01-01','name':'<gone-cleared>'}");
            send(broker);
        }
        retcon("run", "--once");
        try (Broker broker = open()) {
            add("plain", "{'id':'ada','ts':'2021-01-01','name':'<kept-spanning>'}");
            add("plain", "{'id':'ada','ts':'2025-01-01','name':'<kept-current>'}");
            add("plain", "{'id':'bob','ts':'2021-01-01','name':null}");
            send(broker);
            retcon("prune", "--before=2024-01-01", "--write");
        }
        retcon("run", "--once");
        assertOnlyKeptValuesAreLeft();

        FileUtils.deleteDirectory(stateFolder().resolve("checkpoints").toFile());
        try (Broker unused = open()) {
            assertThat(retcon("show", "--current", "--format=jsonl").out())
                    .contains(planted.get("kept-current"), planted.get("kept-never-set-again"));
            String rows = retcon("show", "--format=jsonl").out();
            retcon("rebuild", "--write");
            assertThat(retcon("show", "--format=jsonl").out()).isEqualTo(rows).contains(planted.get("kept-spanning"));
            assertThat(retcon("status").out())
                    .contains("plain: 2024-01-01T00:00:00.000000Z, pruned", "but for 3 older records");
        }
        writeJob(tables + "  copy: {key: [id], inputs: [{topic: plain, time: ts}]}\n");
        retcon("run", "--once");
        try (Broker unused = open()) {
            assertThat(retcon("show", "--table=copy", "--current", "--format=jsonl")
                            .out())
                    .isEqualTo(retcon("show", "--table=plain", "--current", "--format=jsonl")
                            .out());
        }
    }

    private void plantEveryKind(int people) {
        add("plain", "{'id':'bob','ts':'2025-01-01','name':'<kept-plain>'}");
        add("plain", "{'id':'bob','ts':'2025-01-02','name':'<kept-bad>','seats':'many'}");
        add("plain", "{'id':'ada','ts':'2025-01-02','name':'<gone-plain2>','unread':'<gone-unread>'}");
        add("plain", "{'id':'ada','ts':'2025-01-03','seats':'<gone-bad>'}");
        add("plain", "{'id':'eve','ts':'2025-01-01','name':'<gone-event>'}");
        add(
                "plain",
                "[{'id':'ada','ts':'2025-01-04','seats':'<gone-element>'}, {'id':'cy','ts':'never','name':'<kept-element>'}]");
        ProducerRecord<byte[], byte[]> keyed = new ProducerRecord<>(
                "plain", bytes("<gone-key>"), bytes("{'id':'ada','ts':'2025-01-01','name':'<gone-plain1>'}"));
        keyed.headers().add("mail", bytes("<gone-header>"));
        unsent.add(keyed);
        add("cdc", "{'op':'c','after':{'id':'ada','name':'<gone-before>'},'source':{'ts_ms':1736000000000}}");
        add(
                "cdc",
                "{'schema':null,'payload':{'op':'u','before':{'id':'ada','name':'<gone-before>'},'after':{'id':'ada','name':'<kept-after>'},'source':{'ts_ms':1746000000000}}}");
        add(
                "hubspot",
                "[" + hubSpot("propertyChange", 1, 1, "<gone-contact>") + ","
                        + hubSpot("propertyChange", 2, 1, "<kept-contact>") + ","
                        + hubSpot("propertyChange", 2, 1, "<kept-skipped>").replace("contact.", "deal.") + "]");
        add(
                "lines",
                "{'ts':'2025-01-01','data':{'rows':[{'id':'ada','name':'<gone-row>'},{'id':'bob','name':'<kept-row>'}]},'by':'<kept-envelope>'}");
        unsent.add(new ProducerRecord<>("people", Avro.framed(people, PEOPLE, planted.plant("""
                [{'id':1,'ts':'2025-01-01','name':{'string':'<gone-avro>'},'note':'<gone-avro-note>'},
                 {'id':2,'ts':'2025-01-01','name':{'string':'<kept-avro>'},'note':'<kept-avro-note>'}]"""))));
    }

    private static String hubSpot(String kind, int id, int second, String name) {
        return "{'subscriptionType':'contact.%s','objectId':%d,'occurredAt':173600000%d000,'propertyName':'name','propertyValue':'%s'}"
                .formatted(kind, id, second, name);
    }

    private void loadExtract(String taken, String ofAda) throws IOException {
        Path file = Files.writeString(
                folder.resolve(taken + ".csv"), planted.plant("id,name\nada,<" + ofAda + ">\nbob,<kept-night>\n"));
        retcon("load", file.toString(), "--topic=nightly", "--taken=" + taken);
    }

    private void assertOnlyKeptValuesAreLeft() throws IOException {
        assertThat(found())
                .containsOnlyKeys(planted.names().stream()
                        .filter(name -> name.startsWith("kept"))
                        .toList());
    }

    private Map<String, Set<String>> found() throws IOException {
        return planted.found(stateFolder());
    }

    private byte[] bytes(String text) {
        return planted.plant(text).getBytes(UTF_8);
    }

    private void add(String topic, String value) {
        unsent.add(new ProducerRecord<>(topic, bytes(value)));
    }

    private void send(Broker broker) {
        Topics.prepare(broker.job());
        try (KafkaProducer<byte[], byte[]> producer =
                Clients.producer(broker.job().kafka())) {
            assertThat(unsent.stream().map(producer::send).toList())
                    .allSatisfy(answer -> assertThat(answer).succeedsWithin(Duration.ofSeconds(30)));
        }
        unsent.clear();
    }

    private List<String> rows() {
        return TABLES.stream()
                .map(table ->
                        retcon("show", "--table=" + table, "--format=jsonl").out())
                .toList();
    }

    private JsonNode erases() throws IOException {
        return new ObjectMapper()
                .readTree(retcon("status", "--format=json").out())
                .get("erases");
    }

    private Outcome retcon(String command, String... options) {
        return Outcome.of(ArrayUtils.insert(0, options, command, jobFile())).succeeded();
    }

    private Broker open() {
        return Broker.open(JobFile.read(Path.of(jobFile())), notice -> {});
    }

    private void writeJob(String settings) throws IOException {
        Files.writeString(Path.of(jobFile()), "name: crm\n" + settings);
    }

    private String jobFile() {
        return folder.resolve("job.yaml").toString();
    }

    private Path stateFolder() {
        return folder.resolve(".retcon/crm");
    }
}
