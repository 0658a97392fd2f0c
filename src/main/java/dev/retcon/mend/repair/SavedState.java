package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A savepoint or retained checkpoint, and the batch jobs that read it. */
final class SavedState {
    private final StreamExecutionEnvironment env;
    private final Job job;
    private final String path;
    private final BatchJobs jobs;
    private final Report report;

    SavedState(StreamExecutionEnvironment env, Job job, String path, Report report) {
        this.env = env;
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

    /** Whether the topics hold just the state's rows before these offsets. False proves nothing. */
    boolean matches(List<Plan> plans, Map<TopicPartition, Long> allEnds) throws Exception {
        DataStream<Boolean> none = rows(path, new StateRows(plans)).flatMap(new Checksum.OfState());
        for (Plan plan : plans) {
            for (Output output : plan.compared()) {
                Map<TopicPartition, Long> ends = Overlap.of(output.topic(), allEnds);
                if (!ends.isEmpty()) {
                    TopicRows rows = new TopicRows(plan.table(), output, ends.size(), ends);
                    none = none.union(env.fromSequence(0, ends.size() - 1)
                            .flatMap(new Checksum.OfTopic(job.kafka(), output.topic(), ends, rows)));
                }
            }
        }
        return Checksum.isBalanced(collect(none, "add up", nothing -> {}));
    }

    /**
     * Hands on the differences between the state and what is committed to the topics, each key's in order.
     *
     * @param live null where no key is moving
     */
    void compare(List<Plan> plans, Overlap overlap, @Nullable LiveRows live, Consumer<Difference> out)
            throws Exception {
        DataStream<Sighting> sightings = rows(path, new StateRows(plans));
        if (live != null) {
            sightings = sightings.union(rows(Objects.requireNonNull(overlap.state()), live));
        }
        Map<TopicPartition, Long> settled = overlap.settled();
        if (settled != null) {
            for (Plan plan : plans) {
                for (Output output : plan.compared()) {
                    Map<TopicPartition, Long> ends = Overlap.of(output.topic(), overlap.ends());
                    TopicRows rows =
                            new TopicRows(plan.table(), output, ends.size(), Overlap.of(output.topic(), settled));
                    sightings = jobs.topic(output.topic(), ends, rows)
                            .map(sightings::union)
                            .orElse(sightings);
                }
            }
        }
        collect(
                sightings
                        .keyBy(Comparison::groupOf, Types.STRING)
                        .fullWindowPartition()
                        .mapPartition(new Comparison(settled == null)),
                "compare",
                out);
    }

    private DataStream<Sighting> rows(String state, KeyedStateReaderFunction<String, Sighting> reader)
            throws IOException {
        return jobs.timelines(state, reader, TypeInformation.of(Sighting.class))
                .filter(sighting -> sighting.source() != Sighting.Source.KEY);
    }

    private <T> Map<String, Object> collect(DataStream<T> stream, String purpose, Consumer<T> out) throws Exception {
        return jobs.collect(
                stream,
                "Repair " + job.name() + ": " + purpose,
                out,
                counts -> report.say("Still comparing. Differences so far: " + report.differences() + "."));
    }
}
