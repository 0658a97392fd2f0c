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
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AclOperation;

/**
 * One topic of a job, and what the job needs of it.
 *
 * @param recordBytes the size of the largest record that it must take
 * @param hasExtracts whether it is an input in which a missing record would end a key
 */
public record TopicUse(String topic, Role role, int recordBytes, boolean hasExtracts) {
    /** The longest that Retcon lets an upsert topic put off compaction, which is what removes erased values. */
    public static final Duration COMPACTION_LAG = Duration.ofDays(1);

    /** A mark, or a rejection's headers and the start of its record. */
    private static final int SMALL_RECORD_BYTES = 32 << 10;

    /** An order, which fits Kafka's default size. */
    private static final int ORDER_BYTES = 900 << 10;

    /** Records of 16 MiB, and those a little larger so that the job can reject them. Then the caps of hosted brokers. */
    private static final List<Long> INPUT_MESSAGE_BYTES = List.of(17L << 20, 8L << 20, 2L << 20);

    /** The smallest that Kafka allows, then Confluent Cloud. The newest segment is never compacted, and every start reads it. */
    private static final List<Long> COMMITS_SEGMENT_BYTES = List.of(1L << 20, 50L << 20);

    private static final List<Long> COMPACTION_LAGS =
            List.of(COMPACTION_LAG.toMillis(), Duration.ofDays(7).toMillis());

    /** What a topic is for. */
    public enum Role {
        INPUT,
        UPSERT,
        RETRACT,
        REJECTED,
        COMMITS,
        ORDERS
    }

    private TopicUse(String topic, Role role, int recordBytes) {
        this(topic, role, recordBytes, false);
    }

    /** Each topic of the job once, inputs first. */
    public static List<TopicUse> of(Job job) {
        Map<String, TopicUse> uses = new LinkedHashMap<>();
        job.tables().stream()
                .flatMap(table -> table.inputs().stream())
                .forEach(input -> uses.merge(
                        input.topic(),
                        new TopicUse(input.topic(), Role.INPUT, 0, input.isExtract()),
                        (one, other) -> one.hasExtracts ? one : other));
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
     * The topic as Retcon would create it, best first. The last has only the settings that Retcon cannot do without.
     * An input gets one partition, so that records which name several keys keep their
     * order too; the outputs get the broker's default number.
     *
     * @param defaults the settings that the broker gives a topic unasked; Kafka's own where it has not told
     */
    List<NewTopic> offers(Map<String, String> defaults) {
        long messageBytes = number(defaults, MAX_MESSAGE_BYTES_CONFIG, MissingTopics.KAFKA_MESSAGE_BYTES);
        Stream<Map<String, String>> wishes =
                switch (role) {
                    case INPUT ->
                        each(
                                MAX_MESSAGE_BYTES_CONFIG,
                                INPUT_MESSAGE_BYTES.stream().filter(bytes -> bytes > messageBytes));
                    // The broker refuses a longest lag below its shortest.
                    case UPSERT ->
                        each(
                                MAX_COMPACTION_LAG_MS_CONFIG,
                                COMPACTION_LAGS.stream()
                                        .map(lag -> Math.max(lag, number(defaults, MIN_COMPACTION_LAG_MS_CONFIG, 0)))
                                        .filter(lag ->
                                                lag < number(defaults, MAX_COMPACTION_LAG_MS_CONFIG, Long.MAX_VALUE)));
                    case COMMITS -> each(SEGMENT_BYTES_CONFIG, COMMITS_SEGMENT_BYTES.stream());
                    case RETRACT, REJECTED, ORDERS -> Stream.empty();
                };
        return Stream.concat(wishes, Stream.of(Map.<String, String>of()))
                .map(wish -> newTopic(wish, messageBytes))
                .toList();
    }

    private static Stream<Map<String, String>> each(String setting, Stream<Long> values) {
        return values.map(value -> Map.of(setting, value.toString()));
    }

    private NewTopic newTopic(Map<String, String> wish, long defaultMessageBytes) {
        Map<String, String> settings = new TreeMap<>(wish);
        settings.put(CLEANUP_POLICY_CONFIG, compacted() ? CLEANUP_POLICY_COMPACT : CLEANUP_POLICY_DELETE);
        if (messageBytes() > defaultMessageBytes) {
            settings.put(MAX_MESSAGE_BYTES_CONFIG, String.valueOf(messageBytes()));
        }
        boolean single = role == Role.INPUT || role == Role.COMMITS || role == Role.ORDERS;
        return new NewTopic(topic, single ? Optional.of(1) : Optional.empty(), Optional.empty()).configs(settings);
    }

    /** Why an existing topic does not suit, each with its way out. */
    List<String> faults(int partitions, String cleanupPolicy, int maxMessageBytes, int maxRequestBytes) {
        List<String> faults = new ArrayList<>();
        if (role == Role.INPUT) {
            if (hasExtracts && cleanupPolicy.contains(CLEANUP_POLICY_COMPACT)) {
                faults.add(
                        "The topic " + topic
                                + " is compacted, so an extract could lose rows and end their keys. Set cleanup.policy=delete on it.");
            }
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
