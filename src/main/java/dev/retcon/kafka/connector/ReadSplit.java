package dev.retcon.kafka.connector;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;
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

    /**
     * Writes the connector's own bytes, the fingerprint if there is one, a flag for that, and the connector's version.
     * State format 1 has only the connector's bytes. They stay in front because release 0.1.0 ignores the version, and
     * would misread anything else as a topic's name.
     */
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
            out.write(connector.serialize(split));
            if (split instanceof ReadSplit read) {
                out.writeLong(read.last.offset());
                out.writeLong(read.last.hash());
            }
            out.writeBoolean(split instanceof ReadSplit);
            out.writeInt(connector.getVersion());
            return out.getCopyOfBuffer();
        }

        @Override
        public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version < VERSION) {
                return connector.deserialize(version, bytes);
            }
            ByteBuffer in = ByteBuffer.wrap(bytes);
            int flag = bytes.length - Integer.BYTES - 1;
            int end = bytes[flag] == 0 ? flag : flag - 2 * Long.BYTES;
            KafkaPartitionSplit split = connector.deserialize(in.getInt(flag + 1), Arrays.copyOf(bytes, end));
            Fingerprint last = end == flag ? null : new Fingerprint(in.getLong(end), in.getLong(end + Long.BYTES));
            return of(split.getTopicPartition(), split.getStartingOffset(), last);
        }
    }
}
