package dev.retcon.job.commit;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.settings.Parking;
import dev.retcon.job.settings.RecordedSources;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.job.settings.TableSettings;
import dev.retcon.kafka.client.Notices;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.client.Transactions;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.connector.InputLoss;
import dev.retcon.output.OutputRecord;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the job may go on from its state. Retcon writes only differences, so state and outputs must agree.
 * This runs in the tasks, and so also on every automatic restart. A refusal ends the job for good.
 */
public final class Admission implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final String REPAIR = "`retcon repair JOB --write`";

    private final Job job;
    private final Map<String, TopicFacts> topics;
    private final boolean resumesParkedInput;

    /**
     * The job may go on.
     *
     * @param tables the settings to keep in state from now on
     * @param records what the commits topic gets with the first checkpoint
     */
    record Admitted(Map<String, RecordedTable> tables, List<OutputRecord> records) {}

    /** @param topics as they were when the job was submitted */
    public Admission(Job job, Map<String, TopicFacts> topics, boolean resumesParkedInput) {
        this.job = job;
        this.topics = topics;
        this.resumesParkedInput = resumesParkedInput;
    }

    /**
     * Refuses what a start from this state would, and changes nothing.
     *
     * @param saved null for a start without state
     */
    public static void rehearse(Job job, long checkpoint, @Nullable Ledger saved) {
        Map<String, TopicFacts> topics = Topics.inspect(job);
        // Looked at first, as the marks of a transaction that is open now may be committed in a moment, or by the
        // start.
        boolean settled = Transactions.open(job).isEmpty();
        Commits commits = Commits.readStable(job);
        Admission admission = new Admission(RecordedSources.withFormerInputs(job, commits), topics, false);
        if (saved == null) {
            admission.checkTables(Map.of(), commits);
        } else {
            requireNothingAfter(checkpoint, commits);
            admission.checkTables(settled ? admission.requireAgreement(saved, commits) : saved.tables(), commits);
        }
    }

    /** Refuses the edits that a start would, for a job whose state is out of reach: it is running, or on a cluster. */
    public static void rehearseEdits(Job job, Commits commits) {
        Map<String, TopicFacts> topics = Topics.inspect(job);
        for (Table table : RecordedSources.withFormerInputs(job, commits).tables()) {
            RecordedTable.in(commits, table)
                    .ifPresent(written -> requireFit(
                            table,
                            new SettingsEdit(table.name(), written, TableSettings.record(table, topics)),
                            commits));
        }
    }

    private static void requireFit(Table table, SettingsEdit edits, Commits commits) {
        edits.requireAllowed();
        edits.requireOwnOffsets(input -> new JobProgress(commits).offsets(table.name(), input));
        edits.requireRepaired();
    }

    /**
     * Refuses what shows at once. The sink is about to abort every transaction after the restored checkpoint, which
     * for old state takes long, and could cost the right state its last transaction.
     */
    public void checkBeforeRecovery(OptionalLong restoredCheckpoint) {
        try {
            if (restoredCheckpoint.isEmpty()) {
                job.tables().forEach(table -> requireNoOutput(job, table));
            } else {
                requireNothingAfter(restoredCheckpoint.getAsLong(), Commits.readStable(job));
            }
        } catch (Refusal refusal) {
            throw new SuppressRestartsException(refusal);
        }
    }

    /** The full check, once the sink has committed what the restored checkpoint had left open. */
    Admitted admit(@Nullable Ledger restored) {
        try {
            Commits commits = Commits.read(job);
            Map<String, RecordedTable> recorded = restored == null ? Map.of() : requireAgreement(restored, commits);
            Map<String, RecordedTable> tables = checkTables(recorded, commits);
            List<String> obsolete = new ArrayList<>();
            List<OutputRecord> records = new JobProgress(commits).housekeeping(job);
            if (restored == null) {
                clearAwayEarlierState(commits);
            } else {
                obsolete.addAll(restored.marks().keySet());
                RepairNote.in(commits).ifPresent(note -> obsolete.add(CommitRecords.REPAIR));
                records.addAll(Parking.records(job, recorded, commits));
            }
            records.addAll(SettingsSince.records(job, recorded, commits, topics));
            obsolete.forEach(key -> records.add(CommitRecords.of(job, key, null)));
            for (Table table : job.tables()) {
                OutputsInStep outputs = new OutputsInStep(
                        table.outputs().stream().map(Output::topic).toList());
                records.add(CommitRecords.of(job, CommitRecords.inStepKey(table.name()), outputs));
                records.add(CommitRecords.of(job, CommitRecords.settingsKey(table.name()), tables.get(table.name())));
            }
            return new Admitted(tables, records);
        } catch (Refusal refusal) {
            throw new SuppressRestartsException(refusal);
        }
    }

    /** What the commits topic holds is of tables that the job no longer has, or that never wrote a row. */
    private void clearAwayEarlierState(Commits commits) {
        Map<String, @Nullable Object> deletions = commits.deletionOfMarks();
        deletions.putAll(commits.deletionOfOffsets());
        Commits.write(job, deletions);
        if (resumesParkedInput) {
            throw new Refusal(
                    "An input was to go on where it stood when it left the job file, but the job has no state. Its offsets are now forgotten. Start the job again, and it reads from the start.");
        }
    }

    private static void requireNothingAfter(long checkpoint, Commits commits) {
        long committed = Mark.lastCheckpoint(Mark.allIn(commits));
        if (committed > checkpoint) {
            throw new Refusal("The state is older than the outputs: it is from checkpoint " + checkpoint
                    + ", and checkpoint " + committed + " has been committed. Start from the newest state, or take"
                    + " the outputs back to this one with `retcon repair JOB --from STATE --write`.");
        }
    }

    /** Returns the settings that the outputs are in line with. */
    private Map<String, RecordedTable> requireAgreement(Ledger restored, Commits commits) {
        Optional<RepairNote> repair = RepairNote.in(commits);
        if (repair.filter(note -> note.rebuilt() != null && !(note.finished() && note.holdsFor(restored)))
                .isPresent()) {
            throw new Refusal("A rebuild has started to write, and has not finished or has left other state than this."
                    + " Start from the savepoint that it named at its end, or run `retcon rebuild JOB --write` again.");
        }
        if (repair.isPresent() && !repair.get().finished()) {
            throw new Refusal("A repair has started to write and has not finished. Run " + REPAIR + " again.");
        }
        if (!Mark.allIn(commits).equals(restored.marks())
                || repair.filter(note -> !note.holdsFor(restored)).isPresent()) {
            throw new Refusal("The state and the outputs disagree: a transaction was lost, most likely to"
                    + " transaction.timeout.ms, or the topic " + job.commitsTopic() + " does not belong with"
                    + " this state. Run " + REPAIR + " to write what is missing, and start again.");
        }
        return restored.writtenUnder(commits);
    }

    private Map<String, RecordedTable> checkTables(Map<String, RecordedTable> recorded, Commits commits) {
        Map<String, TopicFacts> topicsNow = Topics.inspect(job);
        Map<String, RecordedTable> tables = new HashMap<>(recorded);
        for (Table table : job.tables()) {
            RecordedTable submitted = TableSettings.record(table, topics);
            if (!recorded.containsKey(table.name())) {
                // Not only before the recovery, when an open transaction may still have hidden what lies behind it.
                requireNoOutput(job, table);
            }
            SettingsEdit edits = new SettingsEdit(
                    table.name(),
                    recorded.getOrDefault(table.name(), submitted),
                    TableSettings.record(table, topicsNow));
            requireFit(table, edits, commits);
            for (String topic : edits.replacedInputs()) {
                InputLoss.report(
                        job,
                        "the topic " + topic + " was deleted and made anew, so the saved offsets mean nothing in it");
            }
            Set<InputId> returning = table.inputs().stream()
                    .filter(input -> !recorded.isEmpty()
                            && !Parking.offsets(commits, table, input, topics).isEmpty())
                    .map(Input::id)
                    .collect(Collectors.toSet());
            edits.notices(returning).forEach(Notices::tell);
            tables.put(table.name(), submitted);
        }
        return tables;
    }

    /** For a table that has no state. */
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
}
