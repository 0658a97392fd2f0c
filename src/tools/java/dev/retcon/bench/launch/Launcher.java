package dev.retcon.bench.launch;

import dev.retcon.bench.Contender;
import dev.retcon.bench.Options;
import dev.retcon.bench.passthrough.PassThrough;
import dev.retcon.bench.peer.FlinkSql;
import dev.retcon.bench.peer.StreamsJob;
import dev.retcon.config.Job;
import dev.retcon.job.Submission;
import dev.retcon.job.Topology;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** Starts each contender's job: in this JVM, or in one of the contender's own. */
public final class Launcher implements AutoCloseable {
    private final Options options;
    private final Map<Contender, JobProcess> processes = new EnumMap<>(Contender.class);

    public Launcher(Options options) {
        this.options = options;
    }

    public RunningJob start(Contender contender, Job job, Path jobFile, @Nullable String checkpoint) throws Exception {
        // A first run needs a new JVM, and the last one only takes up memory.
        IOUtils.closeQuietly(processes.remove(Contender.FIRST_RUN));
        return switch (contender) {
            case RETCON -> FlinkJob.start(job, Launcher::wireRetcon, checkpoint);
            case PASS_THROUGH -> FlinkJob.start(job, PassThrough::define, checkpoint);
            case FLINK_SQL -> FlinkJob.start(job, FlinkSql::define, checkpoint);
            case KAFKA_STREAMS -> process(contender, StreamsJob::process).start(jobFile, checkpoint);
            case FIRST_RUN -> process(contender, RetconProcess::ofToday).start(jobFile, checkpoint);
            case RELEASE ->
                process(contender, () -> RetconProcess.ofRelease(options.release()))
                        .start(jobFile, checkpoint);
        };
    }

    @Override
    public void close() throws Exception {
        IOUtils.closeAll(processes.values());
    }

    private JobProcess process(Contender contender, Callable<JobProcess> fresh) throws Exception {
        if (!processes.containsKey(contender)) {
            processes.put(contender, fresh.call());
        }
        return processes.get(contender);
    }

    private static void wireRetcon(StreamExecutionEnvironment environment, Job job) {
        Topology.wire(environment, Submission.prepare(job, false));
    }
}
