package dev.retcon.local;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
import dev.retcon.local.broker.EmbeddedBroker;
import java.net.BindException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ClusterOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.StateChangelogOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.state.rocksdb.RocksDBOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.ExceptionUtils;

/** A Flink cluster in this process, on the loopback address, with its working files in the state folder. */
public final class LocalFlink implements AutoCloseable {
    private static final int PARALLELISM = 2;
    private static final String MANAGED_MEMORY = "512m";

    private final MiniCluster cluster;
    private final Configuration configuration;
    private final Path webHeader;

    private LocalFlink(MiniCluster cluster, Configuration configuration, Path webHeader) {
        this.cluster = cluster;
        this.configuration = configuration;
        this.webHeader = webHeader;
    }

    public static LocalFlink start(Job job, StateFolder folder) {
        return start(job, job.flink(), folder.work());
    }

    /** For a command that may run beside the job, and so must leave it the ports of its web UI and its metrics. */
    public static LocalFlink beside(Job job, HeldState state) {
        Map<String, String> options = new HashMap<>(job.flink());
        options.keySet().removeIf(name -> name.startsWith("rest.") || name.startsWith("metrics.reporter"));
        return start(job, options, state.work());
    }

    private static LocalFlink start(Job job, Map<String, String> options, Path work) {
        Configuration configuration = defaults();
        configuration.addAll(Configuration.fromMap(options));
        confine(configuration, work);
        Path webHeader = work.resolve("web-header");
        WebGuard.protect(configuration, webHeader);
        int slots = configuration.get(CoreOptions.DEFAULT_PARALLELISM);
        configuration.set(TaskManagerOptions.NUM_TASK_SLOTS, slots);
        sizeNetwork(configuration, job, slots);
        try {
            MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                    .setConfiguration(configuration)
                    .setNumSlotsPerTaskManager(slots)
                    .setCommonBindAddress(EmbeddedBroker.LOOPBACK)
                    .build());
            cluster.start();
            return new LocalFlink(cluster, configuration, webHeader);
        } catch (Exception e) {
            boolean portTaken =
                    ExceptionUtils.findThrowable(e, BindException.class).isPresent();
            throw new Refusal("The local Flink did not start: " + FlinkFailures.oneLine(e)
                    + (portTaken ? " Choose another rest.port, or leave it out." : " Check the job's flink options."));
        }
    }

    /** What this cluster hands to a job: memory, parallelism and folders, and the job's own {@code flink} options. */
    public Configuration configuration() {
        return new Configuration(configuration);
    }

    /** An environment whose jobs run on this cluster, with its {@link #configuration}. */
    public StreamExecutionEnvironment environment() {
        return environment(configuration);
    }

    /** The same with a job's own configuration. */
    public StreamExecutionEnvironment environment(Configuration jobConfiguration) {
        Configuration attached = new Configuration(jobConfiguration)
                .set(DeploymentOptions.TARGET, ClusterExecutor.NAME)
                .set(DeploymentOptions.ATTACHED, true);
        return new StreamExecutionEnvironment(
                new ClusterExecutor(cluster), attached, getClass().getClassLoader());
    }

    public MiniCluster cluster() {
        return cluster;
    }

    public URI webAddress() {
        return cluster.getRestAddress().join();
    }

    /** The file with the header that lets a request to the web port change something. */
    Path webHeader() {
        return webHeader;
    }

    @Override
    public void close() {
        cluster.closeAsync().join();
    }

    /** Sends a job's checkpoints to one folder, in the form that {@link CheckpointFolder} can find and prune. */
    public static void checkpointInto(Configuration configuration, Path folder) {
        configuration
                .set(CheckpointingOptions.CHECKPOINT_STORAGE, "filesystem")
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, "file://" + folder)
                .set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, false)
                .set(CheckpointingOptions.FILE_MERGING_ENABLED, false)
                .set(StateChangelogOptions.ENABLE_STATE_CHANGE_LOG, false)
                .set(
                        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
                .removeConfig(StateRecoveryOptions.SAVEPOINT_PATH);
    }

    private static Configuration defaults() {
        return new Configuration()
                .set(CoreOptions.DEFAULT_PARALLELISM, PARALLELISM)
                .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.parse(MANAGED_MEMORY))
                // Flink waits this long before it stops, if nobody has fetched the outcome of a savepoint.
                .set(RestOptions.ASYNC_OPERATION_STORE_DURATION, Duration.ofSeconds(30))
                .set(RestOptions.PORT, 0);
    }

    /** Each input has a shuffle of its own, with a few buffers at either end and for each pair of subtasks. */
    private static void sizeNetwork(Configuration configuration, Job job, int slots) {
        if (configuration.contains(TaskManagerOptions.NETWORK_MEMORY_MIN)
                || configuration.contains(TaskManagerOptions.NETWORK_MEMORY_MAX)) {
            return;
        }
        long inputs =
                job.tables().stream().mapToLong(table -> table.inputs().size()).sum();
        long buffers = inputs * slots * (12 + 4L * slots);
        MemorySize size = new MemorySize(Math.max(
                TaskManagerOptions.NETWORK_MEMORY_MIN.defaultValue().getBytes(),
                buffers
                        * configuration
                                .get(TaskManagerOptions.MEMORY_SEGMENT_SIZE)
                                .getBytes()));
        configuration.set(TaskManagerOptions.NETWORK_MEMORY_MIN, size).set(TaskManagerOptions.NETWORK_MEMORY_MAX, size);
    }

    /** Forces local addresses and folders, because a job file that also serves a cluster may name that cluster's. */
    private static void confine(Configuration configuration, Path work) {
        configuration
                .set(RestOptions.ADDRESS, EmbeddedBroker.LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, EmbeddedBroker.LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, EmbeddedBroker.LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, EmbeddedBroker.LOOPBACK)
                .set(TaskManagerOptions.HOST, EmbeddedBroker.LOOPBACK)
                .set(HighAvailabilityOptions.HA_MODE, "NONE")
                // The page leaves out the buttons that WebGuard would refuse.
                .set(WebOptions.SUBMIT_ENABLE, false)
                .set(WebOptions.CANCEL_ENABLE, false)
                .set(WebOptions.RESCALE_ENABLE, false)
                .set(WebOptions.TMP_DIR, work.toString())
                .set(ClusterOptions.PROCESS_WORKING_DIR_BASE, work.toString())
                .removeConfig(RocksDBOptions.LOCAL_DIRECTORIES);
        // Flink splits this option at commas and colons, so a folder with one in its path cannot serve.
        if (work.toString().matches("[^,:]*")) {
            configuration.set(CoreOptions.TMP_DIRS, work.toString());
        }
        if (!work.toFile().mkdirs() && !work.toFile().isDirectory()) {
            throw new Refusal("Cannot make the folder " + work + ".");
        }
    }
}
