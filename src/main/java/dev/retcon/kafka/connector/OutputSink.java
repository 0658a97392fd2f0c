package dev.retcon.kafka.connector;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Router;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Transactions;
import dev.retcon.output.OutputRecord;
import java.io.IOException;
import java.io.Serializable;
import java.util.Collection;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Properties;
import org.apache.flink.api.connector.sink2.Committer;
import org.apache.flink.api.connector.sink2.CommitterInitContext;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.StatefulSinkWriter;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * The job's one exactly-once sink, for all topics, since two sinks would be two transactions. It is Flink's Kafka sink
 * with a stricter committer. The connector's two internal types, its committable and its writer state, stay in here.
 */
public final class OutputSink
        implements Sink<OutputRecord>,
                SupportsWriterState<OutputRecord, KafkaWriterState>,
                SupportsCommitter<KafkaCommittable> {
    private static final long serialVersionUID = 1L;

    private final KafkaSink<OutputRecord> sink;
    private final Guard guard;

    /** Has its say before the sink commits or aborts the transactions of an earlier run. */
    public interface Guard extends Serializable {
        void check(OptionalLong restoredCheckpoint);
    }

    public OutputSink(Job job, Map<String, TopicFacts> topics, Guard guard) {
        Properties properties = Clients.producerProperties(job.kafka());
        properties.putIfAbsent(
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                String.valueOf(Clients.transactionTimeout(job.kafka()).toMillis()));
        Router router = new Router(topics);
        this.guard = guard;
        this.sink = KafkaSink.<OutputRecord>builder()
                .setKafkaProducerConfig(properties)
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(job.transactionalIdPrefix())
                .setRecordSerializer((record, context, timestamp) -> router.route(record))
                .build();
    }

    /** Flink sets a chain up from its end, so this comes before the writer. */
    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
        guard.check(context.getRestoredCheckpointId());
        long restored = context.getRestoredCheckpointId().orElse(0);
        return new StrictCommitter<>(
                sink.createCommitter(context),
                transaction -> Transactions.checkpointOf(transaction.getTransactionalId()) <= restored);
    }

    @Override
    public SinkWriter<OutputRecord> createWriter(WriterInitContext context) throws IOException {
        return sink.createWriter(context);
    }

    @Override
    public StatefulSinkWriter<OutputRecord, KafkaWriterState> restoreWriter(
            WriterInitContext context, Collection<KafkaWriterState> state) {
        return sink.restoreWriter(context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
        return sink.getCommittableSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
        return sink.getWriterStateSerializer();
    }
}
