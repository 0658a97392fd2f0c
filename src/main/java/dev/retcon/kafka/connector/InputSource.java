package dev.retcon.kafka.connector;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.Clients;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;

/** Flink's Kafka source for one topic, with readers that never skip input unnoticed. */
public final class InputSource
        implements Source<Fetched, KafkaPartitionSplit, KafkaSourceEnumState>, ResultTypeQueryable<Fetched> {
    private static final long serialVersionUID = 1L;

    private final Job job;
    private final KafkaSource<Fetched> source;

    /**
     * @param offsets where a job without state starts in each partition; one that is not listed is read from its start
     */
    public InputSource(Job job, String topic, Map<Integer, Long> offsets) {
        Properties properties = Clients.consumerProperties(job.kafka());
        properties.putIfAbsent(KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(), "30000");
        this.job = job;
        this.source = KafkaSource.<Fetched>builder()
                .setProperties(properties)
                .setGroupId(job.groupId())
                .setTopics(topic)
                .setStartingOffsets(new FirstOffsets(offsets))
                .setDeserializer(new FetchedSchema())
                .build();
    }

    /** Describes each partition in which input would go unread if readers went on from these saved splits. */
    public static List<String> losses(Job job, List<byte[]> savedSplits) throws IOException {
        List<KafkaPartitionSplit> splits = parse(savedSplits);
        List<String> losses = new ArrayList<>();
        try (InputLog log = new InputLog(job)) {
            log.resumeAt(
                    splits.stream()
                            .filter(split -> log.has(split.getTopicPartition()))
                            .toList(),
                    losses::add);
        }
        return losses;
    }

    /** The next offset to read, of each partition that has been read. */
    public static Map<Integer, Long> offsets(List<byte[]> savedSplits) throws IOException {
        Map<Integer, Long> offsets = new HashMap<>();
        parse(savedSplits).stream()
                .filter(split -> split.getStartingOffset() >= 0)
                .forEach(split -> offsets.put(split.getPartition(), split.getStartingOffset()));
        return offsets;
    }

    /** The reverse of {@link #offsets}. */
    public static List<byte[]> splitsAt(String topic, Map<Integer, Long> offsets) throws IOException {
        List<byte[]> splits = new ArrayList<>();
        for (Map.Entry<Integer, Long> next : offsets.entrySet()) {
            KafkaPartitionSplit split =
                    new KafkaPartitionSplit(new TopicPartition(topic, next.getKey()), next.getValue());
            splits.add(SimpleVersionedSerialization.writeVersionAndSerialize(new ReadSplit.Serializer(), split));
        }
        return splits;
    }

    private static List<KafkaPartitionSplit> parse(List<byte[]> savedSplits) throws IOException {
        List<KafkaPartitionSplit> splits = new ArrayList<>();
        for (byte[] saved : savedSplits) {
            splits.add(SimpleVersionedSerialization.readVersionAndDeSerialize(new ReadSplit.Serializer(), saved));
        }
        return splits;
    }

    @Override
    public SourceReader<Fetched, KafkaPartitionSplit> createReader(SourceReaderContext context) throws Exception {
        return new InputReader(source.createReader(context), job);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return source.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) throws IOException {
        return source.restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new ReadSplit.Serializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return source.getEnumeratorCheckpointSerializer();
    }

    @Override
    public Boundedness getBoundedness() {
        return source.getBoundedness();
    }

    @Override
    public TypeInformation<Fetched> getProducedType() {
        return source.getProducedType();
    }

    /**
     * Like {@link OffsetsInitializer#earliest}, but without its reset, which would skip expired input in silence
     * (FLINK-39888). An offset that expires then fails the task, and the restart finds out what is missing.
     */
    private record FirstOffsets(Map<Integer, Long> given) implements OffsetsInitializer {
        private static final long serialVersionUID = 1L;

        @Override
        public Map<TopicPartition, Long> getPartitionOffsets(
                Collection<TopicPartition> partitions, PartitionOffsetsRetriever offsets) {
            Map<TopicPartition, Long> first =
                    new HashMap<>(OffsetsInitializer.earliest().getPartitionOffsets(partitions, offsets));
            first.replaceAll((partition, earliest) -> given.getOrDefault(partition.partition(), earliest));
            return first;
        }

        @Override
        @SuppressWarnings("deprecation") // The connector's interface asks for this type.
        public OffsetResetStrategy getAutoOffsetResetStrategy() {
            return OffsetResetStrategy.NONE;
        }
    }
}
