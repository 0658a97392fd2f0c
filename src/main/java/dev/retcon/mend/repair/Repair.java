package dev.retcon.mend.repair;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.timeline.report.Cause;
import dev.retcon.job.FlinkOptions;
import dev.retcon.job.commit.Ledger;
import dev.retcon.job.commit.Mark;
import dev.retcon.job.commit.OutputsInStep;
import dev.retcon.job.commit.RepairNote;
import dev.retcon.job.commit.SavedEditions;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsCheck;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.job.settings.TablePast;
import dev.retcon.job.settings.TableSettings;
import dev.retcon.kafka.client.DirectWriter;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.client.Transactions;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.output.Revisions;
import dev.retcon.state.savepoint.SavedKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Derives a job's tables from its saved state under the present job file, and brings the outputs in line with
 * them. The state is only read. The repair ends by making the commits topic agree with it, so the job can go on there.
 */
public final class Repair {
    private final Job job;
    private final Report report;
    private final Duration checkpointInterval;
    private final SavedRun saved;
    private final SavedState state;

    public Repair(StreamExecutionEnvironment env, Job job, String statePath, Report report) throws IOException {
        this.saved = new SavedRun(statePath);
        this.job = job;
        this.report = report;
        this.checkpointInterval =
                FlinkOptions.of(job, env.getConfiguration()).get(CheckpointingOptions.CHECKPOINTING_INTERVAL);
        this.state = new SavedState(env, job, statePath, report);
    }

    /**
     * Lists the differences after a summary of them, and changes nothing. The job may be running.
     *
     * @param rebuilt the tables that a rebuild has derived again for this state
     * @param work a folder for working files
     */
    public void list(Overlap overlap, Set<String> rebuilt, Path work) throws Exception {
        Map<String, TopicFacts> topics = Topics.inspect(job);
        Ledger ledger = saved.ledger();
        Commits commits = Commits.readStable(job);
        if (overlap.settled() == null) {
            report.say(
                    "The running job has gone on from this state, so the topics are not compared. The differences are"
                            + " those that this job file makes to the state's rows.");
        } else if (overlap.running() && overlap.state() == null) {
            report.say(
                    "The job is running, and its newest changes may be listed as differences. Name a checkpoint of it with --from.");
        } else if (!overlap.running() && !Transactions.open(job).isEmpty()) {
            report.say("The job has open transactions, as after a kill. Their rows count as missing;"
                    + " a start from this state may still commit them.");
        }
        List<Plan> plans = plans(ledger, commits, topics);
        try (Review review = new Review(plans, report, work)) {
            LiveRows live = LiveRows.of(job, plans, overlap, commits, rebuilt);
            boolean expectsDifferences = live != null || overlap.mayHaveMoved() || isEdited(plans, commits, topics);
            if (expectsDifferences || !state.matches(plans, overlap.ends())) {
                state.compare(plans, overlap, live, review::add);
            }
            withholdErased(review, work);
            review.print();
        }
        report.say(report.summary());
        if (report.foundDifferences()) {
            report.say("Nothing was written. " + (overlap.running() ? "Stop the job, and add" : "Add")
                    + " --write to correct them.");
        } else if (!overlap.mayHaveMoved() && ledger.rebuilt() == null && !ledger.agreesWith(commits)) {
            report.say("The commits topic does not agree with the state. Add --write to let the job go on from it.");
        }
    }

    private static boolean isEdited(List<Plan> plans, Commits commits, Map<String, TopicFacts> topics) {
        return plans.stream().map(Plan::table).anyMatch(table -> RecordedTable.in(commits, table)
                .map(written -> new SettingsEdit(table.name(), written, TableSettings.record(table, topics)))
                .filter(edit -> edit.reshaping().isEmpty())
                .isEmpty());
    }

    /** The state does not know the erases that the job has yet to carry out, so the topics are asked, as late as can be. */
    private void withholdErased(Review review, Path work) throws IOException {
        for (Table table : review.quotedTables()) {
            Outstanding outstanding = new Outstanding(job, saved, Commits.readStable(job), Topics.inspect(job));
            try (SavedKeys keys = saved.keys(work)) {
                review.withhold(
                        table, outstanding.read(table, keys, unread -> {}).keys());
            }
        }
    }

    /** For a job that no lock can vouch for: watches for the length of two checkpoints whether it takes any. */
    public void requireStopped() throws InterruptedException {
        Set<String> known = Transactions.turns(job);
        Map<String, Mark> marks = Mark.allIn(Commits.readStable(job));
        Thread.sleep(checkpointInterval.multipliedBy(2).toMillis());
        if (!known.containsAll(Transactions.turns(job)) || !marks.equals(Mark.allIn(Commits.readStable(job)))) {
            throw new Refusal("The job " + job.name() + " is running. Stop it, and name its last state with --from.");
        }
    }

    /** Lists the differences and writes them. After a crash it can be run again, and the job refuses until it has. */
    public void write() throws Exception {
        write(Map.of());
    }

    /**
     * The same for a rebuilt state.
     *
     * @param newErasures by key, how far the erases reach that only this state has carried out
     */
    public void write(Map<TableKey, Long> newErasures) throws Exception {
        Map<String, TopicFacts> topics = Topics.prepare(job);
        Ledger ledger = saved.ledger();
        // An edit that is refused must cost nothing, so the plans are tried before any transaction is aborted.
        plans(ledger, Commits.readStable(job), topics);
        Transactions.abortOpen(job);
        Commits commits = Commits.read(job);
        Map<String, RecordedTable> tables = ledger.writtenUnder(commits);
        List<Plan> plans = plans(ledger, commits, topics);
        Revisions revisions = new Revisions(Math.max(
                saved.revision(),
                RepairNote.in(commits).map(RepairNote::revision).orElse(0L)));
        boolean agreed = ledger.agreesWith(commits);
        Set<String> compared = new HashSet<>(RepairNote.comparedFrom(ledger, commits));

        Map<String, @Nullable Object> opening = agreed ? new HashMap<>() : commits.deletionOfOffsets();
        opening.put(CommitRecords.REPAIR, RepairNote.of(false, ledger, revisions.last(), tables, compared));
        opening.putAll(inStepRecords(plans, Plan::inStep));
        Commits.write(job, opening);

        try (DirectWriter writer = new DirectWriter(job, topics)) {
            Mender mender = new Mender(
                    plans, revisions, new Cause(ledger.rebuilt() == null ? Cause.Kind.REPAIR : Cause.Kind.REBUILD, ""));
            state.compare(
                    plans,
                    Overlap.none(job),
                    null,
                    report.lister(plans, report::result).andThen(difference -> mender.mend(difference, writer)));
            mender.unannounced(newErasures).forEach(erased -> mender.mend(erased, writer));
            writer.commit();
        }
        Map<String, RecordedTable> repaired = repaired(tables, plans, topics, agreed);
        Map<String, @Nullable Object> closing = commits.deletionOfMarks();
        closing.putAll(ledger.marks());
        plans.forEach(plan -> compared.add(plan.table().name()));
        closing.put(CommitRecords.REPAIR, RepairNote.of(true, ledger, revisions.last(), repaired, compared));
        closing.putAll(inStepRecords(
                plans,
                plan -> plan.table().outputs().stream().map(Output::topic).toList()));
        repaired.forEach((name, table) -> closing.put(CommitRecords.settingsKey(name), table));
        Commits.write(job, closing);

        report.say(report.summary()
                + (report.foundDifferences() ? " All are corrected." : "")
                + (ledger.rebuilt() == null ? " The job can go on from this state." : ""));
        if (!agreed && ledger.rebuilt() == null) {
            report.say("The state did not agree with what was committed. Rejections in a lost transaction stay lost."
                    + " If the state is older than the outputs, rejections since then come again, and values erased"
                    + " since then are back until the job has read the erase again.");
        }
    }

    private Map<String, RecordedTable> repaired(
            Map<String, RecordedTable> before, List<Plan> plans, Map<String, TopicFacts> topics, boolean agreed) {
        Map<String, RecordedTable> tables = new HashMap<>();
        // A table that the job file no longer has was not compared, and may need a repair of its own if it returns.
        before.forEach((name, table) -> tables.put(name, agreed ? table : table.withoutOutputs()));
        for (Plan plan : plans) {
            Table table = plan.table();
            RecordedTable now = TableSettings.record(table, topics);
            tables.put(table.name(), now.withInputsOf(before.getOrDefault(table.name(), now)));
        }
        return tables;
    }

    private static Map<String, OutputsInStep> inStepRecords(List<Plan> plans, Function<Plan, List<String>> topics) {
        return plans.stream()
                .collect(Collectors.toMap(
                        plan -> CommitRecords.inStepKey(plan.table().name()),
                        plan -> new OutputsInStep(topics.apply(plan))));
    }

    /** The state only knows of outputs up to its own time. The commits topic knows which have been left out since. */
    private List<String> inStep(Table table, SettingsEdit edits, Ledger ledger, Commits commits) {
        boolean older = Mark.lastCheckpoint(Mark.allIn(commits)) > Mark.lastCheckpoint(ledger.marks());
        SavedEditions editions = saved.editions(job, commits);
        return table.outputs().stream()
                .map(Output::topic)
                .filter(topic -> !edits.isNew(topic) && !editions.isFilling(table.name(), topic))
                .filter(topic -> OutputsInStep.in(commits, table)
                        .map(outputs -> outputs.topics().contains(topic))
                        .orElse(!older))
                .toList();
    }

    private List<Plan> plans(Ledger ledger, Commits commits, Map<String, TopicFacts> topics) throws Exception {
        Map<String, RecordedTable> recorded = ledger.writtenUnder(commits);
        List<Plan> plans = new ArrayList<>();
        for (Table given : job.tables()) {
            RecordedTable known = recorded.get(given.name());
            Table table = known == null ? given : known.sources().complete(given);
            RecordedTable now = TableSettings.record(table, topics);
            if (known == null) {
                // Comparing would take all its rows back.
                SettingsCheck.requireNoOutput(job, table);
            }
            SettingsEdit edits = new SettingsEdit(table.name(), known == null ? now : known, now);
            edits.requireAllowed();
            edits.requirePrunedSourcesKept(TablePast.of(job, table, commits)::isPruned);
            // The input that imported them may have left the job file long ago.
            if (edits.changesValidTo() && state.hasImportedEnds(table)) {
                throw edits.importedEnds();
            }
            plans.add(Plan.of(job, table, inStep(table, edits, ledger, commits)));
        }
        return plans;
    }
}
