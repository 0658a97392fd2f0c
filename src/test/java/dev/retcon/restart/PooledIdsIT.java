package dev.retcon.restart;

import static dev.retcon.restart.Story.event;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Transactions;
import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PooledIdsIT {
    private final List<KafkaProducer<byte[], byte[]>> producers = new ArrayList<>();

    @AfterEach
    void closeProducers() {
        producers.forEach(producer -> producer.close(Duration.ZERO));
    }

    @Test
    void theSinkKeepsToAFewIdsAndAStartAbortsOnlyItsOwnLeftovers(@TempDir Path folder) throws Exception {
        Story story = new Story(folder, "flink: {execution.checkpointing.interval: 1h}\n", Story.TABLE);
        TestJob job = story.job;
        story.send(event("a", 10, "plan", "free"));
        String savepoint;
        try (TestJob.Running run = job.start();
                Controls controls = new Controls(run::messages)) {
            for (int i = 0; i < 8; i++) {
                controls.askForCheckpoint();
            }
            job.send("a rejection, so that the savepoint has a transaction to commit");
            await().until(() -> !Transactions.open(job.job()).isEmpty());
            savepoint = controls.stopWithSavepoint(folder);
        }
        List<String> ids = Transactions.turns(job.job()).stream()
                .map(turn -> turn.replaceFirst("/.*", ""))
                .filter(id -> id.startsWith(Transactions.sinkPrefix(job.job())))
                .toList();
        assertThat(ids).as("of two subtasks").hasSizeBetween(2, 6);

        // As a killed job leaves them: later turns, also of the id that the savepoint holds, and one of state format 1.
        for (String id : ids) {
            leaveOpen(id, job.topic("commits"));
        }
        leaveOpen(job.name() + "-0-1000", job.topic("commits"));
        TestBroker.shared().createTopic(job.topic("other"), 1, Map.of());
        var neighbour = leaveOpen(job.name() + "-eu--sink-0-0", job.topic("other"));
        var helper = leaveOpen(job.name() + "-helper", job.topic("other"));
        story.send(event("a", 20, "plan", "pro"));

        assertThat(job.command("run", "--once", "--from", savepoint).succeeded().err())
                .doesNotContain("fail");

        story.assertTables();
        assertThat(Transactions.open(job.job())).isEmpty();
        neighbour.commitTransaction();
        helper.commitTransaction();
        assertThat(job.records("other")).hasSize(2);
    }

    private KafkaProducer<byte[], byte[]> leaveOpen(String id, String topic) throws Exception {
        Properties properties = Clients.producerProperties(TestBroker.shared().settings());
        properties.put("transactional.id", id);
        properties.put("transaction.timeout.ms", "600000");
        var producer = new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        producers.add(producer);
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, new byte[1], new byte[1])).get();
        return producer;
    }
}
