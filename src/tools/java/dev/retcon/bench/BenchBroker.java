package dev.retcon.bench;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.awaitility.Awaitility.await;

import dev.retcon.config.KafkaSettings;
import dev.retcon.kafka.client.Clients;
import dev.retcon.testkit.BrokerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** A broker in a process of its own, and what the benchmark does to its topics. */
public final class BenchBroker implements AutoCloseable {
    private static final String READY = "ready ";

    private final Process process;
    private final String address;
    private final Admin admin;

    BenchBroker(Path folder) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms1g",
                        "-Xmx1g",
                        "-XX:+UseParallelGC",
                        "-Dretcon.log=" + folder.resolve("broker.log"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        BrokerProcess.class.getName(),
                        folder.resolve("broker").toString(),
                        "0",
                        "num.partitions=" + Setup.PARALLELISM,
                        // Compaction would take its time from whichever run happened to be on.
                        "log.cleaner.min.compaction.lag.ms="
                                + Duration.ofDays(1).toMillis(),
                        "log.segment.delete.delay.ms=0",
                        // Both threads of Kafka Streams are to join before either gets a partition.
                        "group.initial.rebalance.delay.ms=500")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        address = process.inputReader()
                .lines()
                .filter(line -> line.startsWith(READY))
                .findFirst()
                .orElseThrow(() -> new IOException("The broker did not start"))
                .substring(READY.length());
        admin = Clients.admin(settings());
    }

    public String address() {
        return address;
    }

    public KafkaSettings settings() {
        return new KafkaSettings(Map.of("bootstrap.servers", address), Map.of(), Map.of());
    }

    public void create(String topic) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, Setup.PARALLELISM, (short) 1)))
                .all()
                .get();
        // Only a leader tells offsets. A producer that starts sooner can lose its first batch to the later ones.
        soon(() -> ends(partitions(List.of(topic)), IsolationLevel.READ_UNCOMMITTED)
                        .size()
                == Setup.PARALLELISM);
    }

    /** The topics whose names start so. */
    public List<String> topics(String prefix) throws Exception {
        return admin.listTopics().names().get().stream()
                .filter(topic -> topic.startsWith(prefix))
                .toList();
    }

    public void delete(List<String> topics) throws Exception {
        admin.deleteTopics(topics).all().get();
    }

    /** Returns once a {@code read_committed} consumer can read all that has been written to these topics. */
    void awaitCommitted(List<String> topics) throws Exception {
        Map<TopicPartition, OffsetSpec> partitions = partitions(topics);
        soon(() -> ends(partitions, IsolationLevel.READ_COMMITTED)
                .equals(ends(partitions, IsolationLevel.READ_UNCOMMITTED)));
    }

    public Map<TopicPartition, Long> stableEnds(String topic) throws Exception {
        return ends(partitions(List.of(topic)), IsolationLevel.READ_COMMITTED);
    }

    /** Drops a topic's records but keeps its identity, which a job's state may have recorded. */
    public void empty(String topic) throws Exception {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        String policy = policy(resource);
        // Kafka deletes no records from a topic that is only compacted.
        setPolicy(resource, CLEANUP_POLICY_DELETE);
        Map<TopicPartition, RecordsToDelete> everything = new HashMap<>();
        ends(partitions(List.of(topic)), IsolationLevel.READ_UNCOMMITTED)
                .forEach((partition, end) -> everything.put(partition, RecordsToDelete.beforeOffset(end)));
        soon(() -> {
            admin.deleteRecords(everything).all().get();
            return true;
        });
        setPolicy(resource, policy);
    }

    @Override
    public void close() throws InterruptedException {
        admin.close(Duration.ZERO);
        process.destroyForcibly().waitFor();
    }

    private String policy(ConfigResource topic) throws Exception {
        return admin.describeConfigs(List.of(topic))
                .all()
                .get()
                .get(topic)
                .get(CLEANUP_POLICY_CONFIG)
                .value();
    }

    private void setPolicy(ConfigResource topic, String policy) throws Exception {
        AlterConfigOp set = new AlterConfigOp(new ConfigEntry(CLEANUP_POLICY_CONFIG, policy), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(topic, List.of(set))).all().get();
        soon(() -> policy(topic).equals(policy));
    }

    private Map<TopicPartition, OffsetSpec> partitions(List<String> topics) throws Exception {
        Map<TopicPartition, OffsetSpec> partitions = new HashMap<>();
        for (TopicDescription topic :
                admin.describeTopics(topics).allTopicNames().get().values()) {
            for (int partition = 0; partition < topic.partitions().size(); partition++) {
                partitions.put(new TopicPartition(topic.name(), partition), OffsetSpec.latest());
            }
        }
        return partitions;
    }

    private Map<TopicPartition, Long> ends(Map<TopicPartition, OffsetSpec> partitions, IsolationLevel isolation)
            throws Exception {
        Map<TopicPartition, Long> ends = new HashMap<>();
        admin.listOffsets(partitions, new ListOffsetsOptions(isolation))
                .all()
                .get()
                .forEach((partition, end) -> ends.put(partition, end.offset()));
        return ends;
    }

    private static void soon(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .dontCatchUncaughtExceptions()
                .ignoreExceptions()
                .until(condition);
    }
}
