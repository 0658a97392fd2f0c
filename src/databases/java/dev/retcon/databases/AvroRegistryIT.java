package dev.retcon.databases;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.input.registry.SchemaRegistry;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import dev.retcon.testkit.Avro;
import dev.retcon.testkit.MemoryRegistry;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** From PostgreSQL through Debezium, a real converter and a real registry to Retcon, and on to a reader of Confluent's. */
@Timeout(240)
class AvroRegistryIT {
    private static final int ROWS = 500;
    private static final String JOB = """
        target_lag: 1s
        flink: {parallelism.default: 2}
        schema_registry: {url: "%s"}
        tables:
          customer:
            key: [id]
            columns: {id: long, plan: string, spend: 'decimal(9,2)', rate: decimal, active: boolean, born: date,
                      seen: timestamp, paid: timestamp, memo: string, scores: json%s}
            inputs:
              - {topic: "@NAME.in", format: debezium}
            outputs:
              - {rows: history, schema: avro}
              - {rows: history, style: retract, schema: avro}
              - {rows: current, schema: avro}
              - {topic: "@NAME.json", rows: history}
        """;

    private static final String HASHED = """
        schema_registry: {url: "%s"}
        tables:
          person:
            key: [id]
            time_type: number
            columns: {plan: string%s}
            inputs:
              - {topic: "@NAME.in", time: ts, nulls: clear, hmac_key: %s, fields: {id: {from: Email, apply: [trim, lower, hmac]}}}
            outputs:
              - {rows: history, schema: avro}
              - {rows: current, style: retract, schema: avro}
        """;
    private static final String PERSON = """
        {'type':'record','name':'Person','fields':[{'name':'Email','type':'string'}, {'name':'ts','type':'long'},
          {'name':'plan','type':'string'}, {'name':'city','type':'string'}]}""";

    /** The memo of the first row is long enough to be TOASTed. */
    private static final String SETUP = """
        create table customer (id int primary key, plan text, spend numeric(9,2), rate numeric, active boolean,
            born date, seen timestamp, paid timestamptz, memo text, scores int[]);
        alter table customer alter memo set storage external;
        insert into customer select n, nullif('plan ' || n %% 3, 'plan 0'), n * -1.25, trim_scale(n / 8.0), n %% 2 = 0,
            date '1969-06-01' + n, timestamp '2025-03-26 12:31:45.822001' + n * interval '1 hour',
            timestamptz '1961-07-04 12:00+02' + n * interval '1 minute',
            repeat('Zoë, "Z". ', case n when 1 then 900 else 1 end), array[n, -n]
        from generate_series(1, %d) n""".formatted(ROWS);

    @TempDir
    static Path shared;

    private static Apicurio registry;

    @TempDir
    Path folder;

    private TestJob job;
    private Capture capture;
    private Session sql;
    private int converted;

    @BeforeAll
    static void start() throws IOException {
        registry = new Apicurio(shared);
    }

    @AfterAll
    static void stop() {
        registry.close();
    }

    @Test
    void aReaderOfConfluentsGetsTheDatabasesTable(@TempDir Path database) throws Exception {
        job = new TestJob(folder, JOB.formatted(registry.url(), ""));
        TestBroker.shared().createTopic(job.topic("in"), 3, Map.of());
        assertThat(job.command("check").succeeded().out()).contains("customer.current-key lacks its schema");
        try (PostgresServer server = new PostgresServer(database);
                Session session = new Session(server).run(SETUP);
                Capture started = new Capture(server, folder, Map.of())) {
            sql = session;
            capture = started;
            capture.start();
            try (TestJob.Running run = job.start()) {
                send(convertUpTo(event -> event.id() == ROWS));
                awaitCurrent("plan 2");
                changeTheTableWhileTheRegistryIsDown(run);
                run.stop().succeeded();
            }
            assertThat(job.command("repair").succeeded().err()).contains("hold the rows that the state gives");
            addTheColumnToTheJob();

            assertThat(job.records("rejected")).isEmpty();
            sql.assertHolds("customer", read("customer.current"));
            job.command("sync", "--to", server.url(), "--once").succeeded();
            sql.assertHolds("customer_current", read("customer.current"));
            sql.assertHolds("customer_history", read("customer.history"));
            sql.assertHolds("customer_history", job.rows("json"));
            assertThat(job.command("show", "--format", "jsonl")
                            .succeeded()
                            .out()
                            .lines())
                    .containsExactlyInAnyOrderElementsOf(job.rows("json"));
        }
        refuseAnotherRegistry();
    }

    @Test
    void everyCommandWorksWithAvroAndAHashedKey() throws Exception {
        job = new TestJob(folder, HASHED.formatted(registry.url(), "", "one"));
        Schema schema = Avro.schema(PERSON);
        int id = new SchemaRegistry(job.job().registry())
                .register(job.topic("in-value"), schema.toString())
                .number();
        Topics.prepareInput(job.job(), job.topic("in"));
        send(Stream.of("' Ana@x.org',1,'free'", "'ana@x.org',2,'slip'", "'bob@x.org',1,'pro'", "'cy@x.org',1,'team'")
                .map(values -> "{'Email':%s,'ts':%s,'plan':%s,'city':'Oslo'}".formatted((Object[]) values.split(",")))
                .map(person -> new ProducerRecord<byte[], byte[]>(job.topic("in"), Avro.framed(id, schema, person)))
                .toList());
        job.runOnce();
        assertThat(printed("explain", "--key", "ANA@x.org"))
                .contains("free", "slip")
                .doesNotContain("pro");

        assertThat(printed("undo", "--partition", "0", "--offsets", "0-1", "--key", "ana@x.org"))
                .contains("2 records");
        printed("undo", "--partition", "0", "--offsets", "1", "--write");
        Path keys = Files.writeString(folder.resolve("keys.csv"), "Email\nBob@x.org\n");
        printed("erase", "--keys", keys.toString(), "--until", "9", "--write");
        job.runOnce();
        assertThat(printed("show", "--key", "ana@x.org")).contains("free").doesNotContain("slip");
        assertThat(printed("show", "--changes", "--key", "bob@x.org")).contains("ERASE");

        job.edit(HASHED.formatted(registry.url(), ", city: string", "one"));
        assertThat(printed("rebuild")).contains("stale " + job.topic("person.history") + " {\"id\":\"");
        assertThat(job.command("check").out()).contains("person.history-value lacks its schema");
        printed("rebuild", "--write");
        assertThat(registry.read(job.topic("person.history")))
                .map(row -> row.replaceFirst("\\{\"id\": \"\\p{XDigit}{64}\", (.*), \"valid_from.*", "$1"))
                .containsExactlyInAnyOrder(
                        "\"plan\": \"free\", \"city\": \"Oslo\"", "\"plan\": \"team\", \"city\": \"Oslo\"");
        assertThat(printed("repair")).doesNotContain(job.name());
        for (String topic : List.of("person.history", "person.current.changes", "commits", "retcon-orders")) {
            assertThat(job.records(topic))
                    .isNotEmpty()
                    .flatMap(ConsumerRecord::key, ConsumerRecord::value)
                    .noneMatch(bytes -> bytes != null && new String((byte[]) bytes, ISO_8859_1).contains("@x.org"));
        }

        job.edit(HASHED.formatted(registry.url(), ", city: string", "two"));
        assertThat(job.command("run", "--once").refused()).contains("hmac_key");
    }

    private String printed(String command, String... arguments) {
        Outcome outcome = job.command(command, arguments).succeeded();
        assertThat(outcome.out() + outcome.err()).doesNotContain("@x.org");
        return outcome.out();
    }

    /** The job meets a new schema that it cannot fetch. */
    private void changeTheTableWhileTheRegistryIsDown(TestJob.Running run) {
        sql.run(
                "update customer set spend = 0.1 where id <= 100",
                "alter table customer add tier text",
                "update customer set tier = 'gold', active = null where id % 5 = 1",
                "delete from customer where id % 50 = 0",
                "update customer set id = -2 where id = 2",
                "update customer set plan = 'after the outage' where id = 3");
        List<ProducerRecord<byte[], byte[]>> records = convertUpTo(event -> event.holds("after the outage"));
        registry.pause();
        try {
            send(records);
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> run.messages().contains("Cannot reach the schema registry"));
        } finally {
            registry.resume();
        }
        awaitCurrent("after the outage");
    }

    private void addTheColumnToTheJob() {
        job.edit(JOB.formatted(registry.url(), ", tier: string"));
        assertThat(job.command("check").out())
                .contains("customer.current-key has its schema", "customer.current-value lacks its schema");
        job.command("repair", "--write").succeeded();
        sql.run("update customer set tier = 'silver' where id % 5 = 1", "delete from customer where id = 7");
        send(convertUpTo(event -> event.id() == 7));
        job.runOnce();
    }

    /** Its ids would give each row a second Kafka key. */
    private void refuseAnotherRegistry() {
        try (MemoryRegistry other = new MemoryRegistry()) {
            job.edit(JOB.formatted(other.url(), ", tier: string"));
            assertThat(job.command("check").refused()).contains("start with the schema id");
        }
    }

    /** Converts the new events, once one of them is the last of a lot. */
    private List<ProducerRecord<byte[], byte[]>> convertUpTo(Predicate<Event> last) {
        capture.awaitThat(
                "the last event",
                () -> capture.events().stream().skip(converted).anyMatch(last));
        List<Event> events = capture.events();
        Converter keys = registry.converter(true);
        Converter values = registry.converter(false);
        List<ProducerRecord<byte[], byte[]>> records = events.stream()
                .skip(converted)
                .map(event -> event.toKafka(job.topic("in"), keys, values))
                .toList();
        converted = events.size();
        return records;
    }

    private void send(List<ProducerRecord<byte[], byte[]>> records) {
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(job.job().kafka())) {
            records.forEach(producer::send);
        }
    }

    private void awaitCurrent(String text) {
        await().atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> job.command("show", "--current").out().contains(text));
    }

    /** In Avro a json column is text, and every row has {@code _too_large}. */
    private List<String> read(String suffix) throws IOException {
        return registry.read(job.topic(suffix)).stream()
                .map(row -> row.replaceFirst("\"(\\[[-\\d,]*])\"", "$1").replace(", \"_too_large\": null", ""))
                .toList();
    }
}
