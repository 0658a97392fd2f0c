package dev.retcon.bench.check;

import dev.retcon.config.KafkaSettings;
import dev.retcon.kafka.client.TopicReader;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Reads the partitions of a topic side by side, so that a check has all cores. */
public final class PartitionReaders {
    private PartitionReaders() {}

    /** Gives the committed records of one partition, in their order. */
    public interface Source {
        void forEach(Consumer<ConsumerRecord<byte[], byte[]>> out);
    }

    /** A parallel stream. */
    static Stream<Source> of(KafkaSettings kafka, String topic) {
        return List.copyOf(TopicReader.stableEnds(kafka, topic).entrySet()).parallelStream()
                .map(end -> out -> TopicReader.scan(kafka, Map.of(), Map.of(end.getKey(), end.getValue()), record -> {
                    out.accept(record);
                    return true;
                }));
    }
}
