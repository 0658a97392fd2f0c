package dev.retcon.kafka.client;

import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a poll by its unpacked bytes. Kafka's own bounds count records or compressed bytes, and a fetch of a few
 * kilobytes can unpack to gigabytes.
 *
 * <p>A consumer unpacks records one by one. If a deserializer fails after the first, the poll returns what it has, and
 * the next one tries that record again. So this class fails as a deserializer once a poll is full, and learns as an
 * interceptor that the poll is over. Kafka makes an instance for each role, and calls them all on the polling thread.
 */
public final class PollBudget implements Deserializer<byte[]>, ConsumerInterceptor<byte[], byte[]> {
    static final int BYTES = 8 << 20;

    private static final ThreadLocal<Poll> POLL = ThreadLocal.withInitial(Poll::new);

    private static final class Poll {
        private long bytes;

        /** Tells the value of the record under way, which must be let through, from the next record's key. */
        private @Nullable Headers record;
    }

    static void applyTo(Properties consumer) {
        String name = PollBudget.class.getName();
        consumer.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, name);
        consumer.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG, name);
        String others = consumer.getProperty(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG, "");
        consumer.put(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG, others.isBlank() ? name : others + "," + name);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public byte[] deserialize(String topic, Headers headers, byte[] bytes) {
        Poll poll = POLL.get();
        if (poll.record != headers) {
            if (poll.bytes > BYTES) {
                throw new SerializationException(toString());
            }
            poll.record = headers;
            for (Header header : headers) {
                poll.bytes += header.key().length() + (header.value() == null ? 0 : header.value().length);
            }
        }
        poll.bytes += bytes.length;
        return bytes;
    }

    @Override
    public byte[] deserialize(String topic, byte[] bytes) {
        return bytes;
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
        POLL.remove();
        return records;
    }

    /** An earlier consumer on this thread may have failed in the middle of a poll. */
    @Override
    public void configure(Map<String, ?> settings) {
        POLL.remove();
    }

    @Override
    public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

    @Override
    public void close() {}

    /** Kafka logs this as an error. */
    @Override
    public String toString() {
        return "No fault: the poll is full, and the next one takes this record";
    }
}
