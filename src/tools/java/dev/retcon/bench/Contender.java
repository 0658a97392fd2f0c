package dev.retcon.bench;

import dev.retcon.config.Job;
import dev.retcon.job.Topology;
import java.util.function.BiConsumer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The jobs that are compared. Each takes its topics and all its settings from the same job file. */
enum Contender {
    RETCON("retcon", "Retcon", (env, job) -> Topology.wire(env, dev.retcon.job.Submission.prepare(job, false))),
    PASS_THROUGH("passthrough", "Pass-through", PassThrough::define),
    FLINK_SQL("flink_sql", "Flink SQL", FlinkSql::define);

    private final String label;
    private final String title;
    private final BiConsumer<StreamExecutionEnvironment, Job> topology;

    Contender(String label, String title, BiConsumer<StreamExecutionEnvironment, Job> topology) {
        this.label = label;
        this.title = title;
        this.topology = topology;
    }

    void define(StreamExecutionEnvironment environment, Job job) {
        topology.accept(environment, job);
    }

    String title() {
        return title;
    }

    /** As on the command line and in the JSON. */
    @Override
    public String toString() {
        return label;
    }
}
