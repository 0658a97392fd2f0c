package dev.retcon.job.progress;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.input.watch.Observations;
import dev.retcon.input.watch.SentColumns;
import dev.retcon.input.watch.SentFields;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.output.OutputRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** What a job has committed about its own work: how far it has read, what waits, and what looked wrong on the way. */
public record JobProgress(Commits commits) {
    private static final int RUNS_KEPT = 20;

    public Optional<Pulse> pulse() {
        return commits.one(CommitRecords.PULSE, Pulse.class);
    }

    public Optional<ReadOffset> offset(Table table, Input input, int partition) {
        return commits.one(CommitRecords.progressKey(table, input, partition), ReadOffset.class);
    }

    /** The next offset that an input is to read, by partition. */
    public Map<Integer, Long> offsets(String table, InputId input) {
        String prefix = CommitRecords.progressPrefix(table, input);
        Map<Integer, Long> offsets = new HashMap<>();
        commits.all(prefix, ReadOffset.class)
                .forEach((key, read) -> offsets.put(Integer.valueOf(key.substring(prefix.length())), read.offset()));
        return offsets;
    }

    public Collection<OpenExtract> openExtracts() {
        return commits.all(CommitRecords.EXTRACT, OpenExtract.class).values();
    }

    /** How far all subtasks together are with the orders. It is empty until each subtask of the last run has reported. */
    public Optional<OrderProgress> orderProgress() {
        return ofAllSubtasks(CommitRecords::ordersKey, OrderProgress.class, OrderProgress::and);
    }

    /** The changes that wait in all subtasks together. It is empty until each subtask of the last run has reported. */
    public Optional<WaitingChanges> waiting() {
        return ofAllSubtasks(CommitRecords::waitingKey, WaitingChanges.class, WaitingChanges::and);
    }

    /** The recent runs, newest first. */
    public List<RunCounts> runs() {
        Map<Long, RunCounts> runs = new TreeMap<>(Comparator.reverseOrder());
        commits.all(CommitRecords.RUN, RunCounts.class)
                .values()
                .forEach(part -> runs.merge(part.run(), part, RunCounts::plus));
        return runs.values().stream().limit(RUNS_KEPT).toList();
    }

    /** What the job's readers have seen of the names in a table's records. */
    public Observations observations(Table table) {
        return new Observations(
                List.copyOf(commits.all(CommitRecords.namesPrefix(table), NameUse.class)
                        .values()),
                List.copyOf(sentFieldsByKey(table).values()),
                List.copyOf(sentColumnsByKey(table).values()));
    }

    /** What {@code load} found doubtful in the header of each input's last CSV file. */
    public List<String> headerWarnings(Table table) {
        return table.inputs().stream()
                .flatMap(input -> commits.one(CommitRecords.headerKey(input.topic()), String.class).stream())
                .toList();
    }

    /**
     * The records that keep restarts from piling up documents, as each attempt of a subtask writes under keys of its own.
     * They delete the counts of old runs, and merge the columns and fields that were seen into one document for each input.
     */
    public List<OutputRecord> housekeeping(Job job) {
        List<OutputRecord> records = new ArrayList<>();
        List<Long> recent = runs().stream().map(RunCounts::run).toList();
        commits.all(CommitRecords.RUN, RunCounts.class).forEach((key, part) -> {
            if (!recent.contains(part.run())) {
                records.add(CommitRecords.of(job, key, null));
            }
        });
        for (Table table : job.tables()) {
            Observations seen = observations(table);
            Stream.concat(sentColumnsByKey(table).keySet().stream(), sentFieldsByKey(table).keySet().stream())
                    .forEach(key -> records.add(CommitRecords.of(job, key, null)));
            for (SentColumns sent : SentColumns.join(table, seen.columns())) {
                records.add(CommitRecords.of(
                        job, CommitRecords.columnsKey(table, UUID.randomUUID().toString()), sent));
            }
            for (Input input : table.inputs()) {
                seen.fieldsOf(table, input)
                        .ifPresent(sent -> records.add(CommitRecords.of(
                                job,
                                CommitRecords.fieldsKey(table, UUID.randomUUID().toString()),
                                sent)));
            }
        }
        return records;
    }

    private Map<String, SentFields> sentFieldsByKey(Table table) {
        return commits.all(CommitRecords.fieldsKey(table, ""), SentFields.class);
    }

    private Map<String, SentColumns> sentColumnsByKey(Table table) {
        return commits.all(CommitRecords.columnsKey(table, ""), SentColumns.class);
    }

    private <T extends SubtaskReport> Optional<T> ofAllSubtasks(
            IntFunction<String> key, Class<T> type, BinaryOperator<T> and) {
        Optional<T> all = commits.one(key.apply(0), type);
        for (int subtask = 1; all.isPresent() && subtask < all.get().subtasks(); subtask++) {
            T sofar = all.get();
            all = commits.one(key.apply(subtask), type)
                    .filter(part -> part.run() == sofar.run())
                    .map(part -> and.apply(sofar, part));
        }
        return all;
    }
}
