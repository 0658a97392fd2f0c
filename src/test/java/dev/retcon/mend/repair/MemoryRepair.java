package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.timeline.PageStore;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.output.OutputRecord;
import dev.retcon.output.Revisions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** The product's repair, without Flink or Kafka. It keeps the upsert topics as Kafka would after compacting them. */
public final class MemoryRepair {
    private final Map<String, Map<ByteBuffer, byte[]>> topics = new HashMap<>();

    /** Is shown every record that is written to an output. */
    public void take(OutputRecord record) {
        if (record.topic().endsWith(".upsert")) {
            topicOf(record.topic()).compute(ByteBuffer.wrap(record.key()), (key, old) -> record.value());
        }
    }

    /** Hands on the records that a repair would write. */
    public void run(
            Job job,
            Map<TableKey, PageStore> state,
            Map<TableKey, Long> newErasures,
            Revisions revisions,
            Consumer<OutputRecord> out) {
        List<Plan> plans = job.tables().stream()
                .map(table -> Plan.of(
                        job, table, table.outputs().stream().map(Output::topic).toList()))
                .toList();
        List<Sighting> sightings = new ArrayList<>();
        for (Plan plan : plans) {
            derive(plan, state, new ListCollector<>(sightings));
            plan.compared().forEach(output -> read(plan.table(), output, new ListCollector<>(sightings)));
        }
        List<Difference> differences = new ArrayList<>();
        sightings.stream()
                .collect(Collectors.groupingBy(Comparison::groupOf))
                .values()
                .forEach(ofKey -> new Comparison(false).mapPartition(ofKey, new ListCollector<>(differences)));
        if (!differences.isEmpty() || !newErasures.isEmpty()) {
            Mender mender = new Mender(plans, revisions, new Cause(Cause.Kind.REPAIR, ""));
            differences.forEach(difference -> mender.correct(difference, out));
            mender.unannounced(newErasures).forEach(erased -> mender.correct(erased, out));
        }
    }

    private static void derive(Plan plan, Map<TableKey, PageStore> state, Collector<Sighting> out) {
        RowDeriver rows = new RowDeriver(plan.table(), plan.compared());
        state.forEach((key, store) -> {
            if (key.table().equals(plan.table().name())) {
                rows.derive(key.key(), store, Sighting.Source.STATE, out);
                out.collect(Sighting.ofHead(key, store.head()));
            }
        });
    }

    private void read(Table table, Output output, Collector<Sighting> out) {
        TopicRows rows = new TopicRows(table, output, 1, Map.of(new TopicPartition(output.topic(), 0), Long.MAX_VALUE));

        topicOf(output.topic())
                .forEach((key, value) ->
                        rows.deserialize(new ConsumerRecord<>(output.topic(), 0, 0, key.array(), value), out));
    }

    private Map<ByteBuffer, byte[]> topicOf(String name) {
        return topics.computeIfAbsent(name, first -> new HashMap<>());
    }
}
