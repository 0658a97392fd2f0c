package dev.retcon.job.settings;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.settings.Need.Step;
import dev.retcon.kafka.client.Notices;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.connector.InputLoss;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Holds a job file against the settings that its tables were written under, and refuses a start that does not fit. */
public final class SettingsCheck {
    private SettingsCheck() {}

    /**
     * Refuses an edit that needs more than a start.
     *
     * @param topics as they were when the job was submitted; a restart may find that one has been made anew since
     * @param recorded the settings in the state, by table
     * @return the settings to keep in state from now on, which still include the tables that have left the job file
     */
    public static Map<String, RecordedTable> atStart(
            Job job, Map<String, TopicFacts> topics, Map<String, RecordedTable> recorded, Commits commits) {
        Map<String, TopicFacts> topicsNow = Topics.inspect(job);
        Map<String, RecordedTable> tables = new HashMap<>(recorded);
        for (Table table : job.tables()) {
            RecordedTable submitted = TableSettings.record(table, topics);
            if (!recorded.containsKey(table.name())) {
                // This was checked before the sink recovered, but an open transaction may then have hidden some output.
                requireNoOutput(job, table);
            }
            RecordedTable now = TableSettings.record(table, topicsNow);
            requireSameOutputs(table, submitted, now);
            SettingsEdit edit = new SettingsEdit(table.name(), recorded.getOrDefault(table.name(), submitted), now);
            edit.need(TablePast.of(job, table, commits)).requireAtMost(Step.RESTART);
            for (String topic : edit.replacedInputs()) {
                InputLoss.report(
                        job,
                        "the topic " + topic + " was deleted and made anew, so the saved offsets mean nothing in it");
            }
            tables.put(table.name(), submitted);
        }
        return tables;
    }

    /** Tells the user what a start that has been admitted does about the edits. */
    public static void announce(
            Job job, Map<String, TopicFacts> topics, Map<String, RecordedTable> recorded, Commits commits) {
        for (Table table : job.tables()) {
            RecordedTable now = TableSettings.record(table, topics);
            SettingsEdit edit = new SettingsEdit(table.name(), recorded.getOrDefault(table.name(), now), now);
            if (!edit.reshaping().isEmpty()) {
                Notices.tell(
                        "Applying these edits to the table " + table.name() + ": " + String.join(", ", edit.reshaping())
                                + ". Live changes get through meanwhile, and `retcon status` shows the progress.");
            }
            edit.unfilledColumns(TablePast.of(job, table, commits)).forEach(Notices::tell);
            Set<InputId> returning = table.inputs().stream()
                    .filter(input -> !recorded.isEmpty()
                            && !Parking.offsets(commits, table, input, topics).isEmpty())
                    .map(Input::id)
                    .collect(Collectors.toSet());
            edit.inputs().notices(returning).forEach(Notices::tell);
        }
    }

    /**
     * What the job file needs. The job may be running or on a cluster.
     *
     * @param recorded what a table was written under, as a state or the commits topic has it
     * @return by table, in the job file's order
     */
    public static Map<String, Need> needs(Job job, Commits commits, Function<Table, Optional<RecordedTable>> recorded) {
        Map<String, TopicFacts> topics = Topics.inspect(job);
        Map<String, Need> needs = new LinkedHashMap<>();
        for (Table table : RecordedSources.withFormerInputs(job, commits).tables()) {
            needs.put(
                    table.name(),
                    recorded.apply(table)
                            .map(written ->
                                    new SettingsEdit(table.name(), written, TableSettings.record(table, topics)))
                            .map(edit -> edit.need(TablePast.of(job, table, commits)))
                            .orElseGet(() -> Step.RESTART.because(
                                    "The table " + table.name() + " is new, and reads its inputs from the start.")));
        }
        return needs;
    }

    /** Refuses the edits that a start would, by the commits topic alone. */
    public static void rehearse(Job job, Commits commits) {
        needs(job, commits, table -> RecordedTable.in(commits, table))
                .values()
                .forEach(need -> need.requireAtMost(Step.RESTART));
    }

    /** Refuses a table that has no state, if its outputs already hold rows. */
    public static void requireNoOutput(Job job, Table table) {
        for (Output output : table.outputs()) {
            if (TopicHistory.hasHadRecords(job.kafka(), output.topic())) {
                throw new Refusal("The topic " + output.topic() + " has committed output, but there is no state for the"
                        + " table " + table.name()
                        + ". Start from a savepoint. If the state is lost, `retcon rebuild JOB --write` derives it"
                        + " again from the inputs. A new table needs output topics of its own.");
            }
        }
    }

    /** The timelines go by the topics as they were submitted, so they would not fill one that has been made anew since. */
    private static void requireSameOutputs(Table table, RecordedTable submitted, RecordedTable now) {
        submitted.outputs().forEach((topic, output) -> {
            if (!now.writesTo(topic, output.topicId())) {
                throw new Refusal("The topic " + topic + " of the table " + table.name()
                        + " was deleted while the job was running. Start the job again, which fills it anew.");
            }
        });
    }
}
