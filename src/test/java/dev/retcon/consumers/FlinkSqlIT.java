package dev.retcon.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.kafka.client.Clients;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's Flink SQL, with the real planner, downstream of the real job. */
@Timeout(150)
class FlinkSqlIT {
    private static final Map<String, String> LOCAL = Map.of(
            "parallelism.default", "1",
            "rest.address", "127.0.0.1",
            "rest.bind-address", "127.0.0.1",
            "rest.bind-port", "0",
            "jobmanager.bind-host", "127.0.0.1",
            "taskmanager.bind-host", "127.0.0.1",
            "taskmanager.host", "127.0.0.1");

    private final TestBroker broker = TestBroker.shared();

    @Test
    void aPointInTimeJoinCorrectsItselfAfterALateChange(@TempDir Path folder) throws Exception {
        TestJob job = new TestJob(folder, TestJob.CUSTOMERS.replace("[id]", "[customer_id]"));
        job.send(
                change("c1", "2025-01-01T00:00:00Z", "free"),
                change("c1", "2025-03-01T00:00:00.000001Z", "gold"),
                change("c2", "2025-01-01T00:00:00Z", "free"),
                change("c2", "2025-02-01T00:00:00Z", "gold"));
        job.runOnce();
        sendOrders(
                job.topic("orders"),
                order("c1", "2025-01-15T00:00:00Z", "1.10"),
                order("c1", "2025-03-01T00:00:00Z", "20"),
                order("c1", "2025-03-01T00:00:00.000001Z", "300"),
                order("c2", "2025-02-15T00:00:00Z", "4000"));

        TableEnvironment flink = TableEnvironment.create(Configuration.fromMap(LOCAL));
        List<String> statements = Manual.statements("Flink SQL");
        for (String table : statements.subList(0, statements.size() - 1)) {
            flink.executeSql(
                    table.replace("localhost:9092", broker.address()).replace("'crm.", "'" + job.name() + "."));
        }
        try (LiveResult revenue = new LiveResult(flink.executeSql(statements.get(statements.size() - 1)));
                LiveResult current = new LiveResult(flink.executeSql("SELECT * FROM customer_current"))) {
            revenue.becomes("free 21.10", "gold 4300.00");
            current.becomes("c1 gold", "c2 gold");

            // The first splits a version. The second takes one back, by a tombstone.
            job.send(change("c1", "2025-02-01T00:00:00Z", "plus"), change("c2", "2025-02-01T00:00:00Z", "free"));
            job.runOnce();
            revenue.becomes("free 4001.10", "plus 20.00", "gold 300.00");
            current.becomes("c1 gold", "c2 free");
        }
    }

    private static String change(String customer, String time, String tier) {
        return "{\"customer_id\":\"%s\",\"ts\":\"%s\",\"tier\":\"%s\"}".formatted(customer, time, tier);
    }

    private static String order(String customer, String time, String amount) {
        return "{\"customer_id\":\"%s\",\"ordered_at\":\"%s\",\"amount\":%s}".formatted(customer, time, amount);
    }

    private void sendOrders(String topic, String... orders) {
        broker.createTopic(topic, 1, Map.of());
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(broker.settings())) {
            for (String order : orders) {
                producer.send(new ProducerRecord<>(topic, order.getBytes(StandardCharsets.UTF_8)));
            }
        }
    }

    /** The rows that a streaming query's changes add up to so far. */
    private static final class LiveResult implements AutoCloseable {
        private final TableResult result;
        private final List<String> rows = new CopyOnWriteArrayList<>();

        LiveResult(TableResult result) {
            this.result = result;
            Thread reader = new Thread(() -> result.collect().forEachRemaining(this::apply), "query result");
            reader.setDaemon(true);
            reader.setUncaughtExceptionHandler((thread, failure) -> rows.add(failure + ": " + failure.getCause()));
            reader.start();
        }

        void becomes(String... expected) {
            await().dontCatchUncaughtExceptions().atMost(Duration.ofSeconds(40)).untilAsserted(() -> assertThat(rows)
                    .containsExactlyInAnyOrder(expected));
        }

        @Override
        public void close() {
            result.getJobClient().orElseThrow().cancel().join();
        }

        private void apply(Row row) {
            String text = IntStream.range(0, row.getArity())
                    .mapToObj(i -> String.valueOf(row.getField(i)))
                    .collect(Collectors.joining(" "));
            if (row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER) {
                rows.add(text);
            } else {
                rows.remove(text);
            }
        }
    }
}
