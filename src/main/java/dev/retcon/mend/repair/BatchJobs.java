package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.Uids;
import dev.retcon.kafka.client.Clients;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.SavepointReader;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.apache.kafka.common.TopicPartition;

/** Runs batch jobs over a job's saved timelines and its topics, and brings their results to the caller. */
public final class BatchJobs {
    /** Room for a stale row and its correction. Twice this must fit into Flink's RPC frame of 10 MiB. */
    private static final String LARGEST_RESULT = "4mb";

    /** Tasks report their accumulators with their heartbeats. */
    private static final int SECONDS_BETWEEN_PROGRESS = 10;

    private final StreamExecutionEnvironment env;
    private final Job job;

    public BatchJobs(StreamExecutionEnvironment env, Job job) {
        this.env = env;
        this.job = job;
        Configuration options = FlinkOptions.common(job, env.getConfiguration());
        options.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
        options.set(PipelineOptions.OBJECT_REUSE, true);
        options.set(PipelineOptions.AUTO_GENERATE_UIDS, true);

        options.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        options.setString("collect-sink.batch-size.max", LARGEST_RESULT);
        env.configure(options);
        // With checkpoints on, results would be held back until the job has ended.
        env.getCheckpointConfig().disableCheckpointing();
    }

    /** The function may get a key once for each state that holds it, and must emit something each time. */
    public <T> DataStream<T> timelines(String path, KeyedStateReaderFunction<String, T> reader, TypeInformation<T> type)
            throws IOException {
        return SavepointReader.read(env, path, new EmbeddedRocksDBStateBackend())
                .readKeyedState(OperatorIdentifier.forUid(Uids.TIMELINES), reader, Types.STRING, type);
    }

    /** What a topic has committed before these offsets. Empty if it has never had a record. */
    public <T> Optional<DataStream<T>> topic(
            String topic, Map<TopicPartition, Long> ends, KafkaRecordDeserializationSchema<T> schema) {
        if (ends.values().stream().allMatch(end -> end == 0)) {
            return Optional.empty();
        }
        KafkaSource<T> source = KafkaSource.<T>builder()
                .setProperties(Clients.consumerProperties(job.kafka()))
                .setTopics(topic)
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setBounded(OffsetsInitializer.offsets(ends))
                .setDeserializer(schema)
                .build();
        return Optional.of(env.fromSource(source, WatermarkStrategy.noWatermarks(), topic));
    }

    /**
     * Runs all that has been wired, and returns its accumulators.
     *
     * @param progress gets them now and then while the job runs, on another thread
     */
    public <T> Map<String, Object> collect(
            DataStream<T> stream, String name, Consumer<T> out, Consumer<Map<String, Object>> progress)
            throws Exception {
        boolean local = Handover.LOCAL_TARGET.equals(env.getConfiguration().get(DeploymentOptions.TARGET));
        AtomicBoolean running = new AtomicBoolean(true);
        try (Handover.Receiver<T> receiver = local ? new Handover.Receiver<>(stream) : null;
                CloseableIterator<T> results = local ? CloseableIterator.empty() : stream.collectAsync()) {
            JobClient client = env.executeAsync(name);
            watch(client, running, progress);
            if (receiver != null) {
                receiver.drain(client, out);
            }
            results.forEachRemaining(out);
            return client.getJobExecutionResult().get().getAllAccumulatorResults();
        } finally {
            running.set(false);
        }
    }

    private static void watch(JobClient client, AtomicBoolean running, Consumer<Map<String, Object>> progress) {
        CompletableFuture.delayedExecutor(SECONDS_BETWEEN_PROGRESS, TimeUnit.SECONDS)
                .execute(() -> {
                    if (running.get()) {
                        var unused = client.getAccumulators().thenAccept(progress);
                        watch(client, running, progress);
                    }
                });
    }
}
