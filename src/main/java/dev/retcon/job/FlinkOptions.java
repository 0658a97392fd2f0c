package dev.retcon.job;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.kafka.client.Clients;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateBackendOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.state.rocksdb.RocksDBOptions;

/** The job's Flink configuration: the job file's options, then those that Flink hands it, then Retcon's defaults. */
public final class FlinkOptions {
    /** Has many divisors, so keys spread evenly. State is bound to it. */
    private static final int MAX_PARALLELISM = 720;

    /** What exactly-once output rests on. Another value is refused rather than overruled. */
    private static final Map<ConfigOption<?>, Object> REQUIRED = Map.of(
            ExecutionOptions.RUNTIME_MODE,
            RuntimeExecutionMode.STREAMING,
            CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE,
            CheckpointingMode.EXACTLY_ONCE,
            CheckpointingOptions.ENABLE_UNALIGNED,
            false,
            PipelineOptions.OPERATOR_CHAINING,
            true);

    private static final Map<String, String> ROCKSDB = Map.of(
            "state.backend.rocksdb.use-bloom-filter",
            "true",
            // A whole file's filter does not stay in a small cache, and would be read again for each look-up.
            "state.backend.rocksdb.memory.partitioned-index-filters",
            "true",
            // The upper levels are written over and over, and the lower ones hold nearly all of a large state.
            "state.backend.rocksdb.compression.per.level",
            "LZ4_COMPRESSION;LZ4_COMPRESSION;LZ4_COMPRESSION;ZSTD_COMPRESSION",
            // Keys are visited in order, so a larger block costs no more reads, and it compresses better.
            "state.backend.rocksdb.block.blocksize",
            "16kb",
            // Each batch writes its keys anew. Small files are merged soon, so few old copies stay in the state,
            // and each holds a narrow range of keys, so a merge rewrites little else.
            "state.backend.rocksdb.writebuffer.size",
            "32mb",
            "state.backend.rocksdb.compaction.level.target-file-size-base",
            "8mb");

    private FlinkOptions() {}

    public static Configuration of(Job job, ReadableConfig given) {
        Configuration options = common(job, given);
        requireSupported(options);

        paceCheckpoints(job, options);
        if (options.get(CheckpointingOptions.CHECKPOINTING_INTERVAL).compareTo(FewerCompactions.BELOW_INTERVAL) < 0) {
            fallBack(options, RocksDBOptions.OPTIONS_FACTORY, FewerCompactions.class.getName());
        }
        fallBack(options, CheckpointingOptions.INCREMENTAL_CHECKPOINTS, true);
        fallBack(
                options,
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
        fallBack(options, StateBackendOptions.STATE_BACKEND, "rocksdb");
        name(job, options);
        fallBack(options, PipelineOptions.MAX_PARALLELISM, MAX_PARALLELISM);
        fallBack(options, PipelineOptions.OBJECT_REUSE, true);
        fallBack(options, PipelineOptions.GENERIC_TYPES, false);
        fallBack(options, PipelineOptions.AUTO_GENERATE_UIDS, false);
        return options;
    }

    /** What the streaming job and a repair have in common. */
    public static Configuration common(Job job, ReadableConfig given) {
        Configuration options = Configuration.fromMap(given.toMap());
        job.flink().forEach(options::setString);
        ROCKSDB.forEach((name, value) -> options.setString(name, options.getString(name, value)));
        // The functions hold no closures, and the cleaner would pry open the JDK's classes in their settings.
        options.setString(PipelineOptions.CLOSURE_CLEANER_LEVEL.key(), "NONE");
        return options;
    }

    /** The Kubernetes operator fills in the deployment's name, which nobody chose for the job and its metrics. */
    private static void name(Job job, Configuration options) {
        if (options.getString("kubernetes.cluster-id", "").equals(options.get(PipelineOptions.NAME))
                && !job.flink().containsKey(PipelineOptions.NAME.key())) {
            options.removeConfig(PipelineOptions.NAME);
        }
        fallBack(options, PipelineOptions.NAME, job.name());
    }

    private static void paceCheckpoints(Job job, Configuration options) {
        Configuration own = Configuration.fromMap(job.flink());
        if (own.contains(CheckpointingOptions.CHECKPOINTING_INTERVAL)) {
            return;
        }
        // A change waits up to one interval for a barrier, and about as long again while that checkpoint works off its
        // batch.
        Duration interval = job.targetLag().multipliedBy(2).dividedBy(5);
        if (!job.targetLagGiven()) {
            interval = options.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                    .orElse(interval);
        }
        // A transaction can open as an interval starts, and must outlast that and the checkpoint at its end.
        interval = Collections.min(
                List.of(interval, Clients.transactionTimeout(job.kafka()).dividedBy(3)));
        options.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, interval);
        // Flink stretches the interval to a longer pause.
        ConfigOption<Duration> pause = CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS;
        if (!own.contains(pause) && (job.targetLagGiven() || options.get(pause).compareTo(interval) > 0)) {
            options.set(pause, Duration.ZERO);
        }
    }

    private static void requireSupported(Configuration options) {
        REQUIRED.forEach((option, value) -> {
            Object set = options.get(option);
            if (!set.equals(value)) {
                throw new Refusal("Retcon cannot write exactly once with the Flink option " + option.key() + ": " + set
                        + ". Set it to " + value + " under flink in the job file.");
            }
        });
    }

    private static <T> void fallBack(Configuration options, ConfigOption<T> option, T value) {
        if (!options.contains(option)) {
            options.set(option, value);
        }
    }
}
