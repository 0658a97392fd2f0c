package dev.retcon.kafka.client;

import dev.retcon.config.KafkaSettings;
import dev.retcon.config.secret.SecretFiles;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Kafka clients and their properties, in three layers: Retcon's defaults, the user's settings, and what correctness
 * needs. References to config providers stay as they are, so the properties can travel in a job graph without the
 * secrets; each client resolves them when it is made.
 */
public final class Clients {
    /** The size of a producer's default buffer, and twice that of the largest input record. */
    private static final int MAX_REQUEST_BYTES = 32 << 20;

    /** The most that a broker allows by default. Flink's connector would ask for more. */
    private static final Duration TRANSACTION_TIMEOUT = Duration.ofMinutes(15);

    /** A command makes a dozen clients that live for a moment, and publishing their metrics would cost more than their work. */
    private static final Map<String, String> UNWATCHED = Map.of(
            AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG,
            "",
            AdminClientConfig.ENABLE_METRICS_PUSH_CONFIG,
            "false");

    private Clients() {}

    /** Fetch sizes need no raising: a broker always returns the first batch of a fetch, however large it is. */
    public static Properties consumerProperties(KafkaSettings settings) {
        Properties properties = new Properties();
        properties.putAll(settings.common());
        properties.putAll(settings.consumer());
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        properties.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, "false");
        properties.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        PollBudget.applyTo(properties);
        SecretFiles.applyTo(properties);
        return properties;
    }

    public static Properties producerProperties(KafkaSettings settings) {
        Properties properties = new Properties();
        properties.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        properties.put(ProducerConfig.LINGER_MS_CONFIG, "50");
        properties.put(ProducerConfig.BATCH_SIZE_CONFIG, String.valueOf(256 << 10));
        properties.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, String.valueOf(MAX_REQUEST_BYTES));
        properties.putAll(settings.common());
        properties.putAll(settings.producer());
        // Without these a retry could repeat or reorder a key's records.
        properties.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true");
        properties.put(ProducerConfig.ACKS_CONFIG, "all");
        properties.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        properties.remove(ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG);
        properties.remove(ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG);
        SecretFiles.applyTo(properties);
        return properties;
    }

    /** How long the broker leaves a transaction of the job's sink open. */
    public static Duration transactionTimeout(KafkaSettings settings) {
        String millis = producerProperties(settings)
                .getProperty(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, "")
                .strip();
        return millis.matches("\\d{1,10}") ? Duration.ofMillis(Long.parseLong(millis)) : TRANSACTION_TIMEOUT;
    }

    public static Admin admin(KafkaSettings settings) {
        return Objects.requireNonNullElseGet(SharedAdmin.find(settings), () -> Admin.create(adminProperties(settings)));
    }

    /** A consumer for reading assigned partitions up to a known end. It belongs to no group. */
    public static KafkaConsumer<byte[], byte[]> consumer(KafkaSettings settings) {
        return consumer(settings, IsolationLevel.READ_COMMITTED);
    }

    public static KafkaConsumer<byte[], byte[]> consumer(KafkaSettings settings, IsolationLevel isolation) {
        return consumer(settings, isolation, 20);
    }

    /** For one pass over records that are already there. */
    static KafkaConsumer<byte[], byte[]> briefConsumer(KafkaSettings settings) {
        return consumer(settings, IsolationLevel.READ_COMMITTED, 2);
    }

    private static KafkaConsumer<byte[], byte[]> consumer(
            KafkaSettings settings, IsolationLevel isolation, int fetchWaitMillis) {
        Properties properties = consumerProperties(settings);
        properties.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, isolation.toString());
        properties.remove(ConsumerConfig.GROUP_ID_CONFIG);
        UNWATCHED.forEach(properties::putIfAbsent);
        properties.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        // Closing waits for the fetch in flight, which at the end of a topic takes this long.
        properties.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, String.valueOf(fetchWaitMillis));
        return new KafkaConsumer<>(properties);
    }

    public static KafkaProducer<byte[], byte[]> producer(KafkaSettings settings) {
        return new KafkaProducer<>(producerProperties(settings), new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** Ready for {@code beginTransaction}. It has aborted what an earlier producer with this id left open. */
    static KafkaProducer<byte[], byte[]> transactionalProducer(KafkaSettings settings, String id) {
        Properties properties = producerProperties(settings);
        properties.put(ProducerConfig.TRANSACTIONAL_ID_CONFIG, id);
        KafkaProducer<byte[], byte[]> producer =
                new KafkaProducer<>(properties, new ByteArraySerializer(), new ByteArraySerializer());
        try {
            producer.initTransactions();
        } catch (RuntimeException e) {
            producer.close(Duration.ZERO);
            throw e;
        }
        return producer;
    }

    /** The largest request that the job's producers send. */
    static int maxRequestBytes(KafkaSettings settings) {
        String bytes = producerProperties(settings)
                .getProperty(ProducerConfig.MAX_REQUEST_SIZE_CONFIG)
                .strip();
        return bytes.matches("\\d{1,9}") ? Integer.parseInt(bytes) : MAX_REQUEST_BYTES;
    }

    static Properties adminProperties(KafkaSettings settings) {
        Properties properties = new Properties();
        // Kafka demands that the one is no shorter than the other, so the pair is either ours or the user's.
        if (!settings.common().containsKey(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG)) {
            properties.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, "10000");
            properties.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, "20000");
        }
        properties.putAll(UNWATCHED);
        properties.putAll(settings.common());
        SecretFiles.applyTo(properties);
        return properties;
    }
}
