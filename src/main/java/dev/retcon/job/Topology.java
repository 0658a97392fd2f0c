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
    private Topology() {}

    /** Checks and creates the topics, and adds the job to the environment. Returns the id of the run. */
    public static long define(StreamExecutionEnvironment env, Job job) {
        Run run = new Run(System.currentTimeMillis(), job, Topics.prepare(job));
        // A repair may have run on a machine whose clock is ahead of the job's.
        long revisionFloor = BrokerFaults.guard(job.kafka(), () -> Commits.readStable(job))
                .repair()
                .map(RepairNote::revision)
                .orElse(0L);
        TypeInformation<OutputRecord> records = TypeInformation.of(OutputRecord.class);
        inputs(env, run)
                .keyBy(Parcel::key, Types.STRING)
                .transform("Timelines", records, new TimelineOperator(run, revisionFloor))
                .uid(Uids.TIMELINES)
                .transform("Marks", records, new MarkOperator(run))
                .uid(Uids.MARKS)
                .sinkTo(new OutputSink(job, run.topics(), new Admission(run)::checkBeforeRecovery))
                .name("Outputs")
                .uid(Uids.SINK);
        return run.id();
    }

    private static DataStream<Parcel> inputs(StreamExecutionEnvironment env, Run run) {
        List<DataStream<Parcel>> streams = new ArrayList<>();
        for (Table table : run.job().tables()) {
            for (Input input : table.inputs()) {
                streams.add(env.fromSource(
                                new InputSource(run.job(), input.topic()),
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
