package dev.retcon.databases;

import dev.retcon.kafka.client.Clients;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;

/** A job's topic {@code NAME.in}, partitioned by key as under Kafka Connect. */
final class Input {
    private final TestJob job;

    Input(TestJob job) {
        this.job = job;
        TestBroker.shared().createTopic(job.topic("in"), 3, Map.of());
    }

    /** Sends the events, and lets the job read them. */
    void deliver(List<Event> events) throws ExecutionException, InterruptedException {
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(job.job().kafka())) {
            List<Future<RecordMetadata>> sent = events.stream()
                    .map(event -> producer.send(event.toKafka(job.topic("in"))))
                    .toList();
            for (Future<RecordMetadata> receipt : sent) {
                receipt.get();
            }
        }
        job.runOnce();
    }
}
