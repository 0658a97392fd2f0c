package dev.retcon.mend.rebuild;

import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.job.TaskFailure;
import dev.retcon.job.progress.ReadOffset;
import dev.retcon.job.settings.SettingsSince;
import dev.retcon.kafka.client.TopicFacts;
import dev.retcon.kafka.client.Topics;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.mend.rebuild.steps.Counts;
import dev.retcon.mend.rebuild.steps.Losses;
import dev.retcon.mend.rebuild.steps.Scope;
import dev.retcon.mend.repair.Overlap;
import dev.retcon.mend.repair.Repair;
import dev.retcon.mend.repair.Report;
import dev.retcon.mend.repair.SavedRun;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.core.fs.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** One rebuild of some of a job's tables. It lists or writes once, and takes its files away unless they are in use. */
public final class Rebuild implements AutoCloseable {
    private final Supplier<StreamExecutionEnvironment> environments;
    private final Job job;
    private final List<Table> tables;
    private final @Nullable String from;
    private final Path target;
    private final Report report;
    private final Findings findings;
    private boolean inUse;

    /**
     * @param environments gives a fresh one each time
     * @param from the old state; null where it is lost
     * @param folder gets a folder with the new savepoint
     */
    public Rebuild(
            Supplier<StreamExecutionEnvironment> environments,
            Job job,
            List<Table> tables,
            @Nullable String from,
            String folder,
            Report report)
            throws IOException {
        this.environments = environments;
        this.job = job;
        this.tables = tables;
        this.from = from;
        this.report = report;
        target = new Path(folder, "rebuilt-" + UUID.randomUUID());
        findings = new Findings(job, target.suffix(".rejections"));
    }

    /**
     * Lists the differences, and changes nothing. Beside a running job, the inputs are read only as far as its state has.
     *
     * @param work a folder for working files
     */
    public void list(Overlap overlap, java.nio.file.Path work) throws Exception {
        derive(Topics.inspect(job), overlap.running());
        repair().list(overlap, tables.stream().map(Table::name).collect(Collectors.toSet()), work);
        if (!report.foundDifferences()) {
            report.say("Nothing was written. Add --write to let the job go on from the rebuilt state.");
        }
    }

    /**
     * Lists the differences and writes them.
     *
     * @param mayBeRunning whether no lock vouches that the job is stopped
     * @param adopt gets the path of the savepoint that the job must go on from
     */
    public void write(boolean mayBeRunning, Consumer<String> adopt) throws Exception {
        Map<String, TopicFacts> topics = Topics.prepare(job);
        Scope scope = derive(topics, false);
        Repair repair = repair();
        if (mayBeRunning) {
            repair.requireStopped();
        }
        repair.write(findings.newErasures());
        int merged = findings.write();
        if (merged > 0) {
            report.say("Keys that were merged into erased ones, which the next run erases too: " + merged + ".");
        }
        inUse = true;
        adopt.accept(target.toString());
        noteProgress(scope, topics);
    }

    @Override
    public void close() throws IOException {
        findings.close();
        if (!inUse) {
            target.getFileSystem().delete(target, true);
        }
    }

    private Scope derive(Map<String, TopicFacts> topics, boolean besideJob) throws Exception {
        SavedRun saved = from == null ? null : new SavedRun(from);
        Survey survey = new Survey(job, tables, topics, saved, besideJob, report);
        Scope scope = survey.scope(findings::add);
        report.say("Reading the inputs again, " + (from == null ? "with no state." : "beside the state at " + from));
        SeedFunction seeder = new SeedFunction(scope, saved == null ? 0 : saved.revision(), survey.closeRecords(scope));

        Counts counts;
        try {
            counts = new SavepointJob(environments.get(), job)
                    .run(
                            scope,
                            from,
                            seeder,
                            new NewSavepoint(target, survey.checkpoint(), survey.ledger()),
                            findings::add,
                            soFar -> report.say(soFar.progress(tables)));
        } catch (Exception failure) {
            throw TaskFailure.unwrap(failure);
        }
        tables.forEach(table -> counts.requireSound(table, scope, new Losses(job, report)));
        tables.forEach(table -> report.state(counts.summary(table)));
        return scope;
    }

    private Repair repair() throws IOException {
        // By its file, since some S3 servers give Flink a folder as an empty file.
        return new Repair(environments.get(), job, new Path(target, "_metadata").toString(), report);
    }

    /** For {@code status}, {@code undo} and {@code explain}. The next run would put right what a crash here leaves. */
    private void noteProgress(Scope scope, Map<String, TopicFacts> topics) {
        Map<String, Object> documents = new HashMap<>();
        for (Table table : tables) {
            documents.putAll(SettingsSince.fromTheStart(table, topics));
            table.inputs().forEach(input -> scope.logs()
                    .get(scope.logOf(table.name(), input.topic()))
                    .ends()
                    .forEach((partition, end) ->
                            documents.put(CommitRecords.progressKey(table, input, partition), new ReadOffset(end, 0))));
        }
        Commits.write(job, documents);
    }
}
