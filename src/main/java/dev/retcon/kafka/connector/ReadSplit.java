package dev.retcon.kafka.connector;

import java.io.IOException;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A reader's saved place in a partition, with the last record that it read there. */
final class ReadSplit extends KafkaPartitionSplit {
    private final Fingerprint last;

    private ReadSplit(TopicPartition partition, long offset, Fingerprint last) {
        super(partition, offset);
        this.last = last;
    }

    static KafkaPartitionSplit of(TopicPartition partition, long offset, @Nullable Fingerprint last) {
        return last == null ? new KafkaPartitionSplit(partition, offset) : new ReadSplit(partition, offset, last);
    }

    static @Nullable Fingerprint lastOf(KafkaPartitionSplit split) {
        return split instanceof ReadSplit read ? read.last : null;
    }

    /** The connector's own form, and then the fingerprint if there is one. State format 1 has the first alone. */
    static final class Serializer implements SimpleVersionedSerializer<KafkaPartitionSplit> {
        private static final int VERSION = 2;

        private final KafkaPartitionSplitSerializer connector = new KafkaPartitionSplitSerializer();

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(KafkaPartitionSplit split) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(64);
            SimpleVersionedSerialization.writeVersionAndSerialize(connector, split, out);
            if (split instanceof ReadSplit read) {
                out.writeLong(read.last.offset());
                out.writeLong(read.last.hash());
            }
            return out.getCopyOfBuffer();
        }

        @Override
        public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version < VERSION) {
                return connector.deserialize(version, bytes);
            }
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            KafkaPartitionSplit split = SimpleVersionedSerialization.readVersionAndDeSerialize(connector, in);
            return in.available() == 0
                    ? split
                    : new ReadSplit(
                            split.getTopicPartition(),
                            split.getStartingOffset(),
                            new Fingerprint(in.readLong(), in.readLong()));
        }
    }
}
