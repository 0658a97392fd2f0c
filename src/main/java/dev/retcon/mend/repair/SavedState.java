package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.job.settings.EarlierTables;
import dev.retcon.kafka.client.TopicReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.common.TopicPartition;

/** A savepoint or retained checkpoint, and the batch jobs that read it. */
final class SavedState {
    private final Job job;
    private final String path;
    private final BatchJobs jobs;
    private final Report report;

    SavedState(StreamExecutionEnvironment env, Job job, String path, Report report) {
        this.job = job;
        this.path = path;
        this.jobs = new BatchJobs(env, job);
        this.report = report;
    }

    boolean hasImportedEnds(Table table) throws Exception {
        List<Boolean> found = new ArrayList<>();
        collect(
                jobs.timelines(path, new ImportedEnds(table), Types.BOOLEAN)
                        .filter(Boolean::booleanValue)
                        .keyBy(any -> 0, Types.INT)
                        .reduce((one, other) -> one),
                "look for imported rows",
                found::add);
        return !found.isEmpty();
    }

    /** Hands on the differences between the state and what is committed to the topics, each key's in order. */
    void compare(List<Plan> plans, Map<String, EarlierTables> earlier, Consumer<Difference> out) throws Exception {
        DataStream<Sighting> sightings = jobs.timelines(
                        path, new StateRows(plans, earlier), TypeInformation.of(Sighting.class))
                .filter(sighting -> sighting.source() != Sighting.Source.KEY);
        for (Plan plan : plans) {
            for (Output output : plan.compared()) {
                Map<TopicPartition, Long> ends = TopicReader.stableEnds(job.kafka(), output.topic());
                sightings = jobs.topic(output.topic(), ends, new TopicRows(plan.table(), output, ends.size()))
                        .map(sightings::union)
                        .orElse(sightings);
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

    private <T> void collect(DataStream<T> stream, String purpose, Consumer<T> out) throws Exception {
        jobs.collect(
                stream,
                "Repair " + job.name() + ": " + purpose,
                out,
                counts -> report.say("Still comparing. Differences so far: " + report.differences() + "."));
    }
}
