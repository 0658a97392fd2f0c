package dev.retcon.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.Uids;
import dev.retcon.kafka.client.Clients;
import dev.retcon.kafka.client.TopicReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.SavepointReader;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.CloseableIterator;
import org.apache.kafka.common.TopicPartition;

/** A savepoint or retained checkpoint, and the batch jobs that read it. */
final class SavedState {
    /** Room for a stale row and its correction. Twice this must fit into Flink's RPC frame of 10 MiB. */
    private static final String LARGEST_DIFFERENCE = "4mb";

    private final StreamExecutionEnvironment env;
    private final Job job;

    private final SavepointReader reader;

    SavedState(StreamExecutionEnvironment env, Job job, String path) throws IOException {
        this.env = env;
        this.job = job;

        Configuration options = FlinkOptions.common(job, env.getConfiguration());
        options.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
        options.set(PipelineOptions.OBJECT_REUSE, false);
        options.set(PipelineOptions.AUTO_GENERATE_UIDS, true);
        options.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        options.setString("collect-sink.batch-size.max", LARGEST_DIFFERENCE);
        env.configure(options);
        // With checkpoints on, results would be held back until the job has ended.
        env.getCheckpointConfig().disableCheckpointing();
        reader = SavepointReader.read(env, path, new EmbeddedRocksDBStateBackend());
    }

    boolean hasImportedEnds(Table table) throws Exception {
        List<Boolean> found = new ArrayList<>();
        collect(
                reader.readKeyedState(
                                OperatorIdentifier.forUid(Uids.TIMELINES),
                                new ImportedEnds(table),
                                Types.STRING,
                                Types.BOOLEAN)
                        .filter(Boolean::booleanValue)
                        .keyBy(any -> 0, Types.INT)
                        .reduce((one, other) -> one),
                "look for imported rows",
                found::add);
        return !found.isEmpty();
    }

    /** Hands on the differences between the state and what is committed to the topics, each key's in order. */
    void compare(List<Plan> plans, Consumer<Difference> out) throws Exception {
        DataStream<Sighting> sightings = reader.readKeyedState(
                        OperatorIdentifier.forUid(Uids.TIMELINES),
                        new StateRows(plans),
                        Types.STRING,
                        TypeInformation.of(Sighting.class))
                .filter(sighting -> sighting.source() != Sighting.Source.KEY);
        for (Plan plan : plans) {
            for (Output output : plan.compared()) {
                Map<TopicPartition, Long> ends = TopicReader.stableEnds(job.kafka(), output.topic());
                if (ends.values().stream().anyMatch(end -> end > 0)) {
                    sightings = sightings.union(topic(plan, output, ends));
                }
            }
        }
        collect(
                sightings
                        .keyBy(Comparison::groupOf, Types.STRING)
                        .fullWindowPartition()
                        .mapPartition(new Comparison()),
                "compare",
                out);
    }

    private DataStream<Sighting> topic(Plan plan, Output output, Map<TopicPartition, Long> ends) {
        KafkaSource<Sighting> source = KafkaSource.<Sighting>builder()
                .setProperties(Clients.consumerProperties(job.kafka()))
                .setTopics(output.topic())
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setBounded(OffsetsInitializer.offsets(ends))
                .setDeserializer(new TopicRows(plan.table(), output, ends.size()))
                .build();
        return env.fromSource(source, WatermarkStrategy.noWatermarks(), output.topic());
    }

    private <T> void collect(DataStream<T> stream, String purpose, Consumer<T> out) throws Exception {
        String name = "Repair " + job.name() + ": " + purpose;
        if (Handover.LOCAL_TARGET.equals(env.getConfiguration().get(DeploymentOptions.TARGET))) {
            Handover.collect(stream, name, out);
            return;
        }
        try (CloseableIterator<T> results = stream.executeAndCollect(name)) {
            results.forEachRemaining(out);
        }
    }
}
