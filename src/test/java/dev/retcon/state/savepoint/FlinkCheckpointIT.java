package dev.retcon.state.savepoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.io.SimpleVersionedSerialization;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * What this package assumes of Flink's checkpoints, and no compiler checks. The checkpoint is taken by the Flink on the
 * class path, so these tests fail if an upgrade changes it. The stored savepoints of earlier releases would not show that.
 */
@Timeout(60)
class FlinkCheckpointIT {
    private static final NumberSequenceSource NUMBERS = new NumberSequenceSource(0, Long.MAX_VALUE);

    @TempDir
    static Path folder;

    private static Path root;
    private static Path checkpoint;

    @BeforeAll
    static void takeACheckpointAndMoveIt() throws Exception {
        Path first = folder.resolve("first");
        Path taken = checkpoint(first, Map.of());
        root = Files.move(first, folder.resolve("a folder with a longer name"));
        checkpoint = root.resolve(first.relativize(taken));
    }

    @Test
    void aSourcesSplitsAreFoundByTheNameOfTheirState() throws Exception {
        List<byte[]> splits = new SavedOperators(checkpoint.toString()).splits("numbers");

        assertThat(splits).hasSize(1);
        assertThat(SimpleVersionedSerialization.readVersionAndDeSerialize(NUMBERS.getSplitSerializer(), splits.get(0))
                        .to())
                .isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void flinkRestoresACheckpointThatHasFollowedItsMove() throws Exception {
        CheckpointFiles files = new CheckpointFiles(root, checkpoint);

        files.followMove();

        assertThat(files.shared()).isNotEmpty().allMatch(Files::exists);
        assertThat(checkpoint(folder.resolve("next"), Map.of("execution.state-recovery.path", checkpoint.toString())))
                .exists();
    }

    /** Runs a job with keyed state in RocksDB until it has taken one incremental checkpoint, and returns its folder. */
    private static Path checkpoint(Path under, Map<String, String> more) throws Exception {
        Configuration options = Configuration.fromMap(Map.of(
                "parallelism.default", "1",
                "rest.bind-port", "0",
                "restart-strategy.type", "none",
                "state.backend.type", "rocksdb",
                "execution.checkpointing.incremental", "true",
                "execution.checkpointing.interval", "1d",
                "execution.checkpointing.data-inline-threshold", "0",
                "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION",
                "execution.checkpointing.dir", under.toUri().toString()));
        more.forEach(options::setString);
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(options);
        env.fromSource(NUMBERS, WatermarkStrategy.noWatermarks(), "numbers")
                .uid("numbers")
                .keyBy(number -> number % 10, Types.LONG)
                .reduce(Math::max)
                .uid("highest")
                .sinkTo(new DiscardingSink<>());
        try (MiniCluster flink = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(options)
                .setCommonBindAddress("127.0.0.1")
                .build())) {
            flink.start();
            JobID job =
                    flink.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID();
            // A checkpoint is declined until all tasks run, and the first may come before the reader has its split.
            await().ignoreExceptions().until(() -> flink.triggerCheckpoint(job).get() != null);
            String taken = flink.triggerCheckpoint(job).get();
            flink.cancelJob(job).get();
            flink.requestJobResult(job).get();
            return Path.of(new org.apache.flink.core.fs.Path(taken).getPath());
        }
    }
}
