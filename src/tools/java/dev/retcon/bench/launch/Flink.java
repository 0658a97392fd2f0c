package dev.retcon.bench.launch;

import dev.retcon.config.Job;
import dev.retcon.job.FlinkOptions;
import dev.retcon.local.LocalFlink;
import dev.retcon.local.StateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** The cluster and the options that {@code retcon run} gives a job, for any contender. */
public final class Flink implements AutoCloseable {
    private final Job job;
    private final StateFolder folder;
    private final LocalFlink local;

    public Flink(Job job) {
        this.job = job;
        this.folder = StateFolder.lock(job, notice -> {});
        this.local = LocalFlink.start(job, folder);
    }

    /** The checkpoint to start from is left as it is, so it can serve again. */
    public StreamExecutionEnvironment environment(@Nullable String checkpoint) throws IOException {
        Configuration configuration = local.configuration();
        LocalFlink.checkpointInto(configuration, Files.createTempDirectory(Path.of(job.stateDir()), "checkpoints"));
        if (checkpoint != null) {
            configuration.set(StateRecoveryOptions.SAVEPOINT_PATH, checkpoint);
        }
        return local.environment(FlinkOptions.of(job, configuration));
    }

    public StreamExecutionEnvironment batchEnvironment() {
        return local.environment(local.configuration());
    }

    MiniCluster cluster() {
        return local.cluster();
    }

    /** What RocksDB has for its caches and write buffers, over all slots. */
    long stateMemoryBytes() {
        return local.configuration().get(TaskManagerOptions.MANAGED_MEMORY_SIZE).getBytes();
    }

    @Override
    public void close() {
        local.close();
        folder.close();
    }
}
