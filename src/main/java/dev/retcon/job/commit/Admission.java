package dev.retcon.job.commit;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.job.settings.Parking;
import dev.retcon.job.settings.RecordedSources;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsCheck;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.client.Transactions;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.output.OutputRecord;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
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
    private final Baseline baseline;
    private final boolean resumesParkedInput;

    /**
     * What a job that may go on has to store.
     *
     * @param tables the settings to keep in state from now on
     * @param records what the commits topic gets with the first checkpoint
     */
    record Admitted(Map<String, RecordedTable> tables, List<OutputRecord> records) {}

    /**
     * @param topics as they were when the job was submitted
     * @param resumesParkedInput whether some source was wired to start at stored offsets, which is only right with state
     */
    public Admission(Job job, Map<String, TopicFacts> topics, Baseline baseline, boolean resumesParkedInput) {
        this.baseline = baseline;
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
        // While a transaction is open, the marks cannot be compared: it may be committed in a moment, or by the start.
        // So this is looked at before the marks are read.
        boolean settled = Transactions.open(job).isEmpty();
        Commits commits = Commits.readStable(job);
        Map<String, RecordedTable> recorded = Map.of();
        if (saved != null) {
            requireSameBroker(job, topics, saved, commits);
            requireNothingAfter(checkpoint, commits);
            recorded = settled ? requireAgreement(job, saved, commits) : saved.tables();
        }
        new Admission(RecordedSources.withFormerInputs(job, commits), topics, Baseline.of(job, commits), false)
                .requireFit(recorded, commits);
    }

    /**
     * Runs before the job is submitted. On another broker every task finds a fault of its own, such as input that seems
     * lost, and the first to fail would hide the cause.
     *
     * @param restored is read only if the commits topic knows nothing of the job
     */
    public void checkBroker(Supplier<Optional<Ledger>> restored) {
        if (baseline.isEmpty()) {
            restored.get().ifPresent(state -> requireSameBroker(job, topics, state, Commits.readStable(job)));
        }
    }

    /**
     * Runs before the sink recovers, and refuses what is already plain then. The sink is about to abort every transaction
     * after the restored checkpoint. If this state is too old, that could be the last transaction of the right state.
     */
    public void checkBeforeRecovery(OptionalLong restoredCheckpoint) {
        try {
            if (restoredCheckpoint.isEmpty()) {
                job.tables().forEach(table -> SettingsCheck.requireNoOutput(job, table));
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
            if (restored != null) {
                requireSameBroker(job, topics, restored, commits);
            }
            Map<String, RecordedTable> recorded =
                    restored == null ? Map.of() : requireAgreement(job, restored, commits);
            Map<String, RecordedTable> tables = requireFit(recorded, commits);
            SettingsCheck.announce(job, topics, recorded, commits);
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

    /** Returns the settings to keep in state from now on. */
    private Map<String, RecordedTable> requireFit(Map<String, RecordedTable> recorded, Commits commits) {
        Map<String, RecordedTable> tables = SettingsCheck.atStart(job, topics, recorded, commits);
        recorded.forEach((name, before) -> baseline.requireKnown(name, before, tables.getOrDefault(name, before)));
        return tables;
    }

    /** At a start without state, old marks and offsets can only be of tables that are gone, or that never wrote a row. */
    private void clearAwayEarlierState(Commits commits) {
        Map<String, @Nullable Object> deletions = commits.deletionOfMarks();
        deletions.putAll(commits.deletionOfOffsets());
        Commits.write(job, deletions);
        if (resumesParkedInput) {
            throw new Refusal(
                    "An input was to go on where it stood when it left the job file, but the job has no state. Its offsets are now forgotten. Start the job again, and it reads from the start.");
        }
    }

    /** A repair's note shows that the state has been taken to this broker on purpose. */
    private static void requireSameBroker(Job job, Map<String, TopicFacts> topics, Ledger state, Commits commits) {
        boolean vouchedFor = state.agreesWith(commits) || RepairNote.in(commits).isPresent();
        if (!vouchedFor && state.isOfAnotherBroker(topics)) {
            throw new Refusal("The state of the job " + job.name() + " was written on another broker: this one has none"
                    + " of its topics. If it has run on the embedded broker, `retcon move JOB --write` takes it to the"
                    + " one under kafka. Otherwise name its own broker again.");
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

    /** Refuses state that did not write what the outputs hold. Returns the settings that they were written under. */
    private static Map<String, RecordedTable> requireAgreement(Job job, Ledger restored, Commits commits) {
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
}
