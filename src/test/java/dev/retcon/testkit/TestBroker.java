package dev.retcon.testkit;

import dev.retcon.config.KafkaSettings;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.local.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.Awaitility;

/** One real broker for all tests of a JVM. Its limits are those of a default Kafka, and its timeouts strike at once. */
public final class TestBroker {
    private static final AtomicInteger NAMES = new AtomicInteger();

    private final EmbeddedBroker broker;
    private final Admin admin;

    private TestBroker() {
        Path folder = temporaryFolder();
        broker = EmbeddedBroker.start(
                folder,
                0,
                Map.of(
                        "message.max.bytes",
                        "1048588",
                        "transaction.max.timeout.ms",
                        "900000",
                        "transaction.abort.timed.out.transaction.cleanup.interval.ms",
                        "500",
                        "broker.session.timeout.ms",
                        "60000",
                        "log.initial.task.delay.ms",
                        "0",
                        "log.retention.check.interval.ms",
                        "500",
                        "create.topic.policy.class.name",
                        HostedPolicy.class.getName(),
                        "log.cleaner.backoff.ms",
                        "500"));
        admin = Clients.admin(settings());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            admin.close();
            broker.close();
            FileUtils.deleteDirectoryQuietly(folder.toFile());
        }));
    }

    public static TestBroker shared() {
        return Shared.BROKER;
    }

    /** A name for a job or a topic that no other test has. */
    public static String freshName(String prefix) {
        return prefix + "-" + NAMES.incrementAndGet();
    }

    public String address() {
        return broker.address();
    }

    public KafkaSettings settings() {
        return new KafkaSettings(Map.of("bootstrap.servers", address()), Map.of(), Map.of());
    }

    /** Shared too: do not close it. */
    public Admin admin() {
        return admin;
    }

    public void createTopic(String topic, int partitions, Map<String, String> config) {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(config)))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        Awaitility.await().until(() -> TopicReader.stableEnds(settings(), topic).size() == partitions);
    }

    /** A producer that is ready for {@code beginTransaction}. */
    public KafkaProducer<byte[], byte[]> transactionalProducer() {
        Properties properties = Clients.producerProperties(settings());
        properties.put("transactional.id", freshName("producer"));
        KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        producer.initTransactions();
        return producer;
    }

    /** All committed records of a topic, once its open transactions have ended. */
    public List<ConsumerRecord<byte[], byte[]>> records(String topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        TopicReader.read(settings(), topic, records::add);
        return records;
    }

    private static Path temporaryFolder() {
        try {
            return Files.createTempDirectory("retcon-test-broker");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static final class Shared {
        static final TestBroker BROKER = new TestBroker();
    }
}
