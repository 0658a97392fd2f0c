package dev.retcon.kafka.client;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_BYTES_CONFIG;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.output.TableWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AclOperation;

/**
 * One topic of a job, and what the job needs of it.
 *
 * @param recordBytes the size of the largest record that it must take
 */
public record TopicUse(String topic, Role role, int recordBytes) {
    /** The longest that Retcon lets an upsert topic put off compaction, which is what removes erased values. */
    public static final Duration COMPACTION_LAG = Duration.ofDays(1);

    /** A mark, or a rejection's headers and the start of its record. */
    private static final int SMALL_RECORD_BYTES = 32 << 10;

    /** An order, which fits Kafka's default size. */
    private static final int ORDER_BYTES = 900 << 10;

    /** Records of 16 MiB, and those a little larger so that the job can reject them. */
    private static final int INPUT_MESSAGE_BYTES = 17 << 20;

    /** The smallest that Kafka allows. The newest segment is never compacted, and every start reads it. */
    private static final int COMMITS_SEGMENT_BYTES = 1 << 20;

    /** What a topic is for. */
    public enum Role {
        INPUT,
        UPSERT,
        RETRACT,
        REJECTED,
        COMMITS,
        ORDERS
    }

    /** Each topic of the job once, inputs first. */
    public static List<TopicUse> of(Job job) {
        Map<String, TopicUse> uses = new LinkedHashMap<>();
        job.tables().stream()
                .flatMap(table -> table.inputs().stream())
                .forEach(input -> uses.put(input.topic(), new TopicUse(input.topic(), Role.INPUT, 0)));
        for (Table table : job.tables()) {
            for (Output output : table.outputs()) {
                Role role = output.style() == Output.Style.UPSERT ? Role.UPSERT : Role.RETRACT;
                int bytes = Math.toIntExact(TableWriter.largestRecord(table, output));
                uses.put(output.topic(), new TopicUse(output.topic(), role, bytes));
            }
        }
        uses.put(job.rejectedTopic(), new TopicUse(job.rejectedTopic(), Role.REJECTED, SMALL_RECORD_BYTES));
        uses.put(job.commitsTopic(), new TopicUse(job.commitsTopic(), Role.COMMITS, SMALL_RECORD_BYTES));
        uses.put(job.ordersTopic(), new TopicUse(job.ordersTopic(), Role.ORDERS, ORDER_BYTES));
        return List.copyOf(uses.values());
    }

    /** What is left of a message size after the batch's header, and the growth of bytes that do not compress. */
    static int recordBytesWithin(int messageBytes) {
        return messageBytes - 1024 - messageBytes / 1024;
    }

    private int messageBytes() {
        return recordBytes + 2048 + recordBytes / 512;
    }

    List<AclOperation> rights() {
        return switch (role) {
            case INPUT -> List.of(AclOperation.READ);
            case COMMITS, ORDERS -> List.of(AclOperation.READ, AclOperation.WRITE, AclOperation.DESCRIBE_CONFIGS);
            case UPSERT, RETRACT, REJECTED -> List.of(AclOperation.WRITE, AclOperation.DESCRIBE_CONFIGS);
        };
    }

    /**
     * The topic as Retcon creates it. An input gets one partition, so that records which name several keys keep their
     * order too; the outputs get the broker's default number.
     *
     * @param defaults the settings that the broker gives a topic unasked; Kafka's own where it has not told
     */
    NewTopic newTopic(Map<String, String> defaults) {
        Map<String, String> settings = new TreeMap<>();
        settings.put(CLEANUP_POLICY_CONFIG, compacted() ? CLEANUP_POLICY_COMPACT : CLEANUP_POLICY_DELETE);
        int bytes = role == Role.INPUT ? INPUT_MESSAGE_BYTES : messageBytes();
        if (bytes > number(defaults, MAX_MESSAGE_BYTES_CONFIG, MissingTopics.KAFKA_MESSAGE_BYTES)) {
            settings.put(MAX_MESSAGE_BYTES_CONFIG, String.valueOf(bytes));
        }
        // The broker refuses a longest lag below its shortest.
        long lag = Math.max(COMPACTION_LAG.toMillis(), number(defaults, MIN_COMPACTION_LAG_MS_CONFIG, 0));
        if (role == Role.UPSERT && lag < number(defaults, MAX_COMPACTION_LAG_MS_CONFIG, Long.MAX_VALUE)) {
            settings.put(MAX_COMPACTION_LAG_MS_CONFIG, String.valueOf(lag));
        }
        if (role == Role.COMMITS) {
            settings.put(SEGMENT_BYTES_CONFIG, String.valueOf(COMMITS_SEGMENT_BYTES));
        }
        boolean single = role == Role.INPUT || role == Role.COMMITS || role == Role.ORDERS;
        return new NewTopic(topic, single ? Optional.of(1) : Optional.empty(), Optional.empty()).configs(settings);
    }

    /** Why an existing topic does not suit, each with its way out. */
    List<String> faults(int partitions, String cleanupPolicy, int maxMessageBytes, int maxRequestBytes) {
        List<String> faults = new ArrayList<>();
        if (role == Role.INPUT) {
            return faults;
        }
        boolean isOutput = role == Role.UPSERT || role == Role.RETRACT;
        String instead = isOutput ? "use a new output" : "name another topic";
        String found = "The topic " + topic + " has cleanup.policy=" + cleanupPolicy;
        if (compacted() && !cleanupPolicy.equals(CLEANUP_POLICY_COMPACT)) {
            faults.add(found + ", but must be compacted only, or records that still hold would expire."
                    + " Set cleanup.policy=compact on it, or " + instead + ".");
        } else if (!compacted() && cleanupPolicy.contains(CLEANUP_POLICY_COMPACT)) {
            faults.add(found + ", but is a log, of which compaction would drop records."
                    + " Set cleanup.policy=delete on it, or " + instead + ".");
        }
        if (role == Role.ORDERS && partitions > 1) {
            faults.add("The topic " + topic + " has " + partitions
                    + " partitions, but orders need one. Name another topic.");
        }
        String remedy = " Raise it to " + messageBytes() + (isOutput ? ", or lower the table's max_row_bytes." : ".");
        if (recordBytesWithin(maxMessageBytes) < recordBytes) {
            faults.add("The topic " + topic + " has max.message.bytes=" + maxMessageBytes
                    + ", too little for its largest record." + remedy);
        }
        if (recordBytesWithin(maxRequestBytes) < recordBytes) {
            faults.add("The producer's max.request.size is " + maxRequestBytes
                    + ", too little for the largest record of " + topic + "." + remedy);
        }
        return faults;
    }

    private static long number(Map<String, String> settings, String name, long otherwise) {
        return settings.containsKey(name) ? Long.parseLong(settings.get(name)) : otherwise;
    }

    private boolean compacted() {
        return role == Role.UPSERT || role == Role.COMMITS || role == Role.ORDERS;
    }
}
