package dev.retcon.job.settings;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.output.OutputRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * From where on an input has been read under its present settings, and by a release that notes arrivals. Only for those
 * records can a command tell, by reading them again, which keys they went to.
 *
 * @param offsets by partition; 0 where there is none
 * @param earlier the other settings that it has been read under since its last rebuild; an empty map for unknown ones
 */
public record SettingsSince(
        Map<String, String> settings, String topicId, Map<Integer, Long> offsets, List<Map<String, String>> earlier) {
    private static final List<Map<String, String>> UNKNOWN = List.of(Map.of());

    /** All settings that the table's stored changes of an input may have been read with, other than this job file's. */
    public static List<Map<String, String>> otherThanNow(Commits commits, Table table, Input input) {
        Optional<SettingsSince> known = in(commits, table, input);
        if (known.isEmpty()) {
            return new JobProgress(commits).offsets(table.name(), input.id()).isEmpty() ? List.of() : UNKNOWN;
        }
        return Stream.concat(known.get().earlier.stream(), Stream.of(known.get().settings))
                .filter(other -> !other.equals(TableSettings.of(input)))
                .distinct()
                .toList();
    }

    /** Whether the job reads such a record, or has read it, as this job file would. */
    public static boolean holds(Commits commits, Table table, Input input, String topicId, int partition, long offset) {
        return in(commits, table, input)
                .filter(since -> since.isOf(input, topicId) && since.offsets.getOrDefault(partition, 0L) <= offset)
                .isPresent();
    }

    /** What the commits topic gets once a rebuild has read all that a table's inputs hold, by key. */
    public static Map<String, SettingsSince> fromTheStart(Table table, Map<String, TopicFacts> topics) {
        Map<String, SettingsSince> documents = new HashMap<>();
        for (Input input : table.inputs()) {
            String topicId = Objects.requireNonNull(topics.get(input.topic())).id();
            documents.put(
                    CommitRecords.sinceKey(table, input),
                    new SettingsSince(TableSettings.of(input), topicId, Map.of(), List.of()));
        }
        return documents;
    }

    /**
     * The records for the inputs that are new or edited. A job with state may have read all that a topic holds.
     *
     * @param recorded the tables of the state; empty if there is none
     */
    public static List<OutputRecord> records(
            Job job, Map<String, RecordedTable> recorded, Commits commits, Map<String, TopicFacts> topics) {
        List<OutputRecord> records = new ArrayList<>();
        for (Table table : job.tables()) {
            for (Input input : table.inputs()) {
                String topicId =
                        Objects.requireNonNull(topics.get(input.topic())).id();
                Optional<SettingsSince> known = in(commits, table, input);
                if (known.isPresent() && known.get().isOf(input, topicId)) {
                    continue;
                }
                Map<Integer, Long> ends = new HashMap<>();
                List<Map<String, String>> earlier = List.of();
                if (!recorded.isEmpty()) {
                    TopicReader.stableEnds(job.kafka(), input.topic())
                            .forEach((partition, end) -> ends.put(partition.partition(), end));
                    RecordedTable inState = recorded.get(table.name());
                    // A commits topic that was made anew has forgotten what the state was read under.
                    boolean forgotten = known.isEmpty()
                            && inState != null
                            && inState.inputs().containsKey(input.id().toString());
                    earlier = forgotten ? UNKNOWN : otherThanNow(commits, table, input);
                }
                records.add(CommitRecords.of(
                        job,
                        CommitRecords.sinceKey(table, input),
                        new SettingsSince(TableSettings.of(input), topicId, ends, earlier)));
            }
        }
        return records;
    }

    private static Optional<SettingsSince> in(Commits commits, Table table, Input input) {
        return commits.one(CommitRecords.sinceKey(table, input), SettingsSince.class);
    }

    private boolean isOf(Input input, String id) {
        return topicId.equals(id) && settings.equals(TableSettings.of(input));
    }
}
