package dev.retcon.job;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.kafka.BrokerFaults;
import dev.retcon.kafka.Commits;
import dev.retcon.kafka.InputSource;
import dev.retcon.kafka.OutputSink;
import dev.retcon.kafka.RepairNote;
import dev.retcon.kafka.Topics;
import dev.retcon.output.OutputRecord;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The streaming job.
 *
 * <pre>
 * source -> decode and group --+
 * source -> decode and group --+-> keyBy -> timelines -> marks -> sink
 * </pre>
 *
 * All that follows {@code keyBy} must stay one chain, or the records of one change could fall into two transactions.
 */
public final class Topology {
    /** The {@code execution.target} of a job that keeps its state in a state folder. */
    public static final String LOCAL_TARGET = "retcon-local";

    private Topology() {}

    /** Checks and creates the topics, and adds the job to the environment. Returns the id of the run. */
    public static long define(StreamExecutionEnvironment env, Job job) {
        Run run = new Run(System.currentTimeMillis(), job, Topics.prepare(job));
        Commits commits = BrokerFaults.guard(job.kafka(), () -> Commits.readStable(job));
        // A repair may have run on a machine whose clock is ahead of the job's.
        long revisionFloor = commits.repair().map(RepairNote::revision).orElse(0L);
        boolean resumesParkedInput = job.tables().stream().anyMatch(table -> table.inputs().stream()
                .anyMatch(input ->
                        !Parking.offsets(commits, table, input, run.topics()).isEmpty()));
        Admission admission = new Admission(job, run.topics(), resumesParkedInput);
        boolean local = LOCAL_TARGET.equals(env.getConfiguration().get(DeploymentOptions.TARGET));
        TypeInformation<OutputRecord> records = TypeInformation.of(OutputRecord.class);
        inputs(env, run, commits)
                .keyBy(Parcel::key, Types.STRING)
                .transform("Timelines", records, new TimelineOperator(run, revisionFloor))
                .uid(Uids.TIMELINES)
                .transform("Marks", records, new MarkOperator(run, admission, local))
                .uid(Uids.MARKS)
                .sinkTo(new OutputSink(job, run.topics(), admission::checkBeforeRecovery))
                .name("Outputs")
                .uid(Uids.SINK);
        return run.id();
    }

    private static DataStream<Parcel> inputs(StreamExecutionEnvironment env, Run run, Commits commits) {
        List<DataStream<Parcel>> streams = new ArrayList<>();
        for (Table table : run.job().tables()) {
            for (Input input : table.inputs()) {
                streams.add(env.fromSource(
                                new InputSource(
                                        run.job(), input.topic(), Parking.offsets(commits, table, input, run.topics())),
                                WatermarkStrategy.noWatermarks(),
                                input.topic())
                        .uid(Uids.source(table, input))
                        .transform(
                                "Decode for " + table.name(),
                                TypeInformation.of(Parcel.class),
                                new DecodeOperator(run, table, input))
                        .uid(Uids.decoder(table, input)));
            }
        }
        return streams.stream().reduce((one, other) -> one.union(other)).orElseThrow();
    }
}
