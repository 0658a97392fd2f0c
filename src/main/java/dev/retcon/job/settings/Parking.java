package dev.retcon.job.settings;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.output.OutputRecord;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Lets an input that left the job file, alone or with its table, go on where it was when it comes back. Flink drops the
 * state of a source that is gone, so its offsets wait in the commits topic.
 */
public final class Parking {
    private Parking() {}

    /** Where an input is to start, by partition. Empty unless this same input was parked on this same topic. */
    public static Map<Integer, Long> offsets(
            Commits commits, Table table, Input input, Map<String, TopicFacts> topics) {
        TopicFacts topic = topics.get(input.topic());
        return parked(commits, table, input)
                .filter(parked -> topic != null && parked.topicId().equals(topic.id()))
                .filter(parked -> parked.settings().sameAs(TableSettings.of(input)))
                .map(ParkedInput::offsets)
                .orElse(Map.of());
    }

    /** The records that park each input which has left the job file, and delete the parking of each that is back. */
    public static List<OutputRecord> records(Job job, Map<String, RecordedTable> recorded, Commits commits) {
        List<OutputRecord> records = new ArrayList<>();
        Set<String> present = new HashSet<>();
        for (Table table : job.tables()) {
            for (Input input : table.inputs()) {
                String key = CommitRecords.parkedKey(table.name(), input.id());
                present.add(key);
                parked(commits, table, input).ifPresent(parked -> records.add(CommitRecords.of(job, key, null)));
            }
        }
        recorded.forEach((name, table) -> table.inputs().forEach((text, settings) -> {
            InputId input = InputId.parse(text);
            String key = CommitRecords.parkedKey(name, input);
            // A repair from older state clears the outputs of a table that the job file lacks. The committed offsets
            // may then be ahead of that state, so they are not parked.
            if (!present.contains(key) && !table.outputs().isEmpty()) {
                records.add(CommitRecords.of(
                        job,
                        key,
                        new ParkedInput(
                                settings,
                                table.inputTopicIds().getOrDefault(input.topic(), ""),
                                new JobProgress(commits).offsets(name, input))));
            }
        }));
        return records;
    }

    private static Optional<ParkedInput> parked(Commits commits, Table table, Input input) {
        return commits.one(CommitRecords.parkedKey(table.name(), input.id()), ParkedInput.class);
    }
}
