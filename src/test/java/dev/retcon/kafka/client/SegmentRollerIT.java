package dev.retcon.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.retcon.testkit.TestBroker;
import dev.retcon.testkit.TestJob;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SegmentRollerIT {
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private final TestBroker broker = TestBroker.shared();

    @Test
    void erasedValuesLeaveAQuietTopicAndNoConsumerSeesHow(@TempDir Path folder) {
        TestJob job = new TestJob(folder, """
                target_lag: 1s
                tables:
                  t:
                    key: [id]
                    time_type: number
                    inputs: [{topic: "@NAME.in", time: ts, erase_when: {op: erase}}]
                """);
        for (String topic : List.of("t.history", "t.current")) {
            broker.createTopic(
                    job.topic(topic), 1, Map.of("cleanup.policy", "compact", "max.compaction.lag.ms", "3000"));
        }
        job.send("{\"id\":\"a\",\"ts\":1,\"mail\":\"secret\"}", "{\"id\":\"b\",\"ts\":1,\"mail\":\"kept\"}");

        try (TestJob.Running run = job.start()) {
            await().atMost(PATIENCE)
                    .until(() -> everything(job.topic("t.current")).contains("secret"));
            job.send("{\"id\":\"a\",\"ts\":2,\"op\":\"erase\"}");

            for (String topic : List.of("t.history", "t.current")) {
                await().atMost(PATIENCE).untilAsserted(() -> assertThat(everything(job.topic(topic)))
                        .contains("kept")
                        .doesNotContain("secret"));
            }
            assertThat(run.stop().succeeded().err()).doesNotContain("fail");
        }
    }

    /** The values that a consumer of one partition gets without {@code read_committed}. */
    private String everything(String topic) {
        Properties properties = new Properties();
        properties.putAll(Map.of("bootstrap.servers", broker.address(), "fetch.max.wait.ms", "20"));
        TopicPartition partition = new TopicPartition(topic, 0);
        StringBuilder values = new StringBuilder();
        try (var consumer = new KafkaConsumer<>(properties, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            TopicReader.scan(consumer, Map.of(), consumer.endOffsets(List.of(partition)), record -> {
                assertThat(record.key()).isNotNull();
                values.append(record.value() == null ? "" : new String(record.value(), UTF_8));
                return true;
            });
        }
        return values.toString();
    }
}
