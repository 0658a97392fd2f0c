package dev.retcon.databases;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A job that never runs. A test writes its history topic, and so decides what {@code sync} meets there. */
final class Outputs {
    final TestJob job;

    Outputs(Path folder) {
        job = new TestJob(folder, settings("columns: {tier: string}"));
        Topics.prepare(job.job());
    }

    static String settings(String columns) {
        return """
                tables:
                  t:
                    key: [id]
                    time_type: number
                    names: {is_current: null, version_id: null}
                    %s
                    inputs: [{topic: "@NAME.in", time: ts}]
                    outputs: [{topic: "@NAME.history", rows: history, style: upsert}]
                """.formatted(columns);
    }

    static String row(String id, String tier, int from, Integer to) {
        return "{\"id\":\"%s\",\"tier\":\"%s\",\"valid_from\":%d,\"valid_to\":%d}".formatted(id, tier, from, to);
    }

    String topic() {
        return job.topic("history");
    }

    /** Each job has a schema of its own name. */
    String table(String name) {
        return '"' + job.name() + "\"." + name;
    }

    void put(String... rows) {
        send(List.of(rows), true);
    }

    void remove(String... rows) {
        send(List.of(rows), false);
    }

    private void send(List<String> rows, boolean withValue) {
        try (KafkaProducer<byte[], byte[]> producer =
                Clients.producer(TestBroker.shared().settings())) {
            for (String row : rows) {
                String key = row.replaceFirst("(\"id\":\"\\w+\").*(,\"valid_from\":\\d+).*", "$1$2}");
                producer.send(
                        new ProducerRecord<>(topic(), 0, key.getBytes(UTF_8), withValue ? row.getBytes(UTF_8) : null));
            }
        }
    }
}
