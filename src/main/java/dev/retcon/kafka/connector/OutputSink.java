package dev.retcon.kafka.connector;

import dev.retcon.config.Job;
import dev.retcon.kafka.client.BrokerFaults;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.Router;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Transactions;
import dev.retcon.output.OutputRecord;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.DefaultKafkaDatasetIdentifier;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacet;
import org.apache.flink.connector.kafka.lineage.KafkaDatasetFacetProvider;
import org.apache.flink.connector.kafka.sink.KafkaCommittable;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.sink.KafkaWriterState;
import org.apache.flink.connector.kafka.sink.TransactionNamingStrategy;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * The job's one exactly-once sink, for all topics, since two sinks would be two transactions. It is Flink's Kafka sink
 * with pooled transactional ids, and with a writer and a committer that are stricter.
 */
public final class OutputSink
        implements Sink<OutputRecord>,
                SupportsWriterState<OutputRecord, KafkaWriterState>,
                SupportsCommitter<KafkaCommittable> {
    private static final long serialVersionUID = 1L;

    private final Job job;
    private final KafkaSink<OutputRecord> sink;
    private final Guard guard;

    /** Runs before the sink commits or aborts the transactions of an earlier run, and throws to stop it. */
    public interface Guard extends Serializable {
        void check(OptionalLong restoredCheckpoint);
    }

    public OutputSink(Job job, Map<String, TopicFacts> topics, Guard guard) {
        Properties properties = Clients.producerProperties(job.kafka());
        properties.putIfAbsent(
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                String.valueOf(Clients.transactionTimeout(job.kafka()).toMillis()));
        this.job = job;
        this.guard = guard;
        this.sink = KafkaSink.<OutputRecord>builder()
                .setKafkaProducerConfig(properties)
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix(Transactions.sinkPrefix(job))
                .setTransactionNamingStrategy(TransactionNamingStrategy.POOLING)
                .setRecordSerializer(new Routing(new Router(topics)))
                .build();
    }

    /** Runs the guard. Flink opens a chain from its end, so this is called before the writer can abort anything. */
    @Override
    public Committer<KafkaCommittable> createCommitter(CommitterInitContext context) {
        BrokerFaults.inJob(job.kafka(), () -> {
            guard.check(context.getRestoredCheckpointId());
            return true;
        });
        return new StrictCommitter(job, sink.createCommitter(context));
    }

    @Override
    public SinkWriter<OutputRecord> createWriter(WriterInitContext context) {
        return restoreWriter(context, List.of());
    }

    @Override
    public StatefulSinkWriter<OutputRecord, KafkaWriterState> restoreWriter(
            WriterInitContext context, Collection<KafkaWriterState> state) {
        return BrokerFaults.inJob(job.kafka(), () -> new PooledWriter(job, sink, context, state));
    }

    @Override
    public SimpleVersionedSerializer<KafkaCommittable> getCommittableSerializer() {
        return sink.getCommittableSerializer();
    }

    @Override
    public SimpleVersionedSerializer<KafkaWriterState> getWriterStateSerializer() {
        return sink.getWriterStateSerializer();
    }

    private record Routing(Router router)
            implements KafkaRecordSerializationSchema<OutputRecord>, KafkaDatasetFacetProvider {
        @Override
        public ProducerRecord<byte[], byte[]> serialize(OutputRecord record, KafkaSinkContext context, Long timestamp) {
            return router.route(record);
        }

        /**
         * Names no topics, which makes the connector find an earlier attempt's open transactions by their prefix alone.
         * That needs no right to read the outputs, and also covers an output that was removed from the job file.
         */
        @Override
        public Optional<KafkaDatasetFacet> getKafkaDatasetFacet() {
            return Optional.of(new DefaultKafkaDatasetFacet(DefaultKafkaDatasetIdentifier.ofTopics(List.of())));
        }
    }
}
