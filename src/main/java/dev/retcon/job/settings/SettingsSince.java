package dev.retcon.job.settings;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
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
 * The offsets from which an input has been read under its present settings. A command that decodes such a record again
 * gets the same keys as the job did. For earlier records, and for all that an earlier release read, it cannot be sure.
 *
 * @param offsets by partition; a partition without an entry was read this way from its start
 * @param earlier the other settings that it has been read under since its last rebuild; {@link SettingValues#UNKNOWN}
 *     stands for those that nothing has recorded
 */
public record SettingsSince(
        @JsonProperty("typedSettings") @JsonAlias("settings")
        SettingValues settings,

        String topicId,
        Map<Integer, Long> offsets,
        @JsonProperty("typedEarlier") @JsonAlias("earlier") List<SettingValues> earlier) {
    private static final List<SettingValues> UNKNOWN = List.of(SettingValues.UNKNOWN);

    /** All settings that the table's stored changes of an input may have been read with, other than this job file's. */
    public static List<SettingValues> otherThanNow(Commits commits, Table table, Input input) {
        Optional<SettingsSince> known = in(commits, table, input);
        if (known.isEmpty()) {
            return new JobProgress(commits).offsets(table.name(), input.id()).isEmpty() ? List.of() : UNKNOWN;
        }
        return Stream.concat(known.get().earlier.stream(), Stream.of(known.get().settings))
                .filter(other -> !other.sameAs(TableSettings.of(input)))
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
     * The records for the inputs that are new or edited. A job with state may already have read all that a topic holds, so
     * the new settings are vouched for only from the topic's present end.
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
                List<SettingValues> earlier = List.of();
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

    /** An earlier release, whose settings are text, read some records in another way under the very same settings. */
    private boolean isOf(Input input, String id) {
        return topicId.equals(id) && settings.isTyped() && settings.sameAs(TableSettings.of(input));
    }
}
