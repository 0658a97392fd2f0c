package dev.retcon.kafka.orders;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Topics;
import dev.retcon.testkit.Outcome;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records on the orders topic that this release has not written. */
class OrderLogIT {
    @TempDir
    Path folder;

    @Test
    void aRecordThatIsNoOrderIsPassedOverAndAnOrderOfAnUnknownKindIsRefused() {
        TestJob job = new TestJob(folder, TestJob.CUSTOMERS);
        job.send("{\"id\":\"stays\",\"ts\":1700000000000}", "{\"id\":\"goes\",\"ts\":1700000000000}");
        append(job, "hello", "no JSON");
        append(job, "erase/1", "{\"id\":\"1\",\"at\":1,\"table\":\"customer\",\"keys\":[\"stays\"]}");
        job.command("erase", "--key=goes", "--write").succeeded();

        job.runOnce();

        assertThat(job.rows("customer.current")).containsExactly("{\"id\":\"stays\"}");
        Outcome status = job.command("status");
        assertThat(status.out() + status.err())
                .contains("2 records are no orders, the last at the offsets 0, 1", "erase 1 key of customer: done");

        append(job, "shred/1", "{\"id\":\"1\",\"at\":1}");

        assertThat(job.command("status").refused())
                .contains("an order of the kind shred", job.job().ordersTopic());
        assertThat(job.command("run", "--once").refused()).contains("an order of the kind shred");
    }

    private static void append(TestJob job, String key, String value) {
        String topic = job.job().ordersTopic();
        Topics.prepareInput(job.job(), topic);
        try (KafkaProducer<byte[], byte[]> producer = Clients.producer(job.job().kafka())) {
            assertThat(producer.send(new ProducerRecord<>(topic, key.getBytes(UTF_8), value.getBytes(UTF_8))))
                    .succeedsWithin(Duration.ofMinutes(1));
        }
    }
}
