package dev.retcon.kafka.client;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.output.OutputRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.jspecify.annotations.Nullable;

/** Writes to a job's topics in transactions of its own, outside the sink. What is not committed is never seen. */
public final class DirectWriter implements AutoCloseable {
    static final String REPAIR = "repair";

    /** What a producer is told when a later one has taken its transactional id, depending on how far it had come. */
    private static final List<Class<? extends KafkaException>> REPLACED =
            List.of(InvalidProducerEpochException.class, ProducerFencedException.class, InvalidTxnStateException.class);

    private final KafkaProducer<byte[], byte[]> producer;
    private final Router router;
    private final List<ProducerRecord<byte[], byte[]>> held = new ArrayList<>();
    private long heldBytes;

    /** Aborts what an earlier writer of the job left open. */
    public DirectWriter(Job job, Map<String, TopicFacts> topics) {
        this(job, topics, REPAIR);
    }

    /** Aborts only what an earlier writer of this name left open. */
    public DirectWriter(Job job, Map<String, TopicFacts> topics, String name) {
        producer = Clients.transactionalProducer(job.kafka(), Transactions.id(job, name));
        router = new Router(topics);
    }

    public void write(OutputRecord record) {
        hold(router.route(record));
    }

    /** Deletes a record that is not where Retcon would have put it. */
    public void tombstone(String topic, int partition, byte[] key) {
        hold(new ProducerRecord<>(topic, partition, key, null));
    }

    /** Of the records that wait for {@link #commit}. */
    public long heldBytes() {
        return heldBytes;
    }

    /** Sends all that was written, in a transaction that is only open for that long and so cannot time out. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void commit() {
        if (held.isEmpty()) {
            return;
        }
        try {
            producer.beginTransaction();
            // The commit fails if any send has.
            held.forEach(producer::send);
            // Under Kafka 4's transaction protocol, the producer may otherwise ask for the commit before it has sent
            // the records, which the broker refuses.
            producer.flush();
            producer.commitTransaction();
        } catch (KafkaException e) {
            if (REPLACED.stream().anyMatch(sign -> ExceptionUtils.indexOfType(e, sign) >= 0)) {
                throw new Refusal("Another command wrote to this job's topics at the same time, which stopped this one."
                        + " Run it again when the other has ended.");
            }
            throw e;
        }
        held.clear();
        heldBytes = 0;
    }

    /** Does not wait: a commit that failed is aborted by the next writer. */
    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private void hold(ProducerRecord<byte[], byte[]> record) {
        held.add(record);
        heldBytes += length(record.key()) + length(record.value());
        record.headers().forEach(header -> heldBytes += length(header.value()));
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
