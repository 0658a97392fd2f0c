package dev.retcon.job.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.input.SentColumns;
import dev.retcon.job.progress.OrderProgress;
import dev.retcon.job.progress.SubtaskReport;
import dev.retcon.kafka.client.DirectWriter;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.output.OutputRecord;
import dev.retcon.state.Documents;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** What a job's commits topic holds: the latest of each of its {@link CommitRecords}. */
public final class Commits {
    private static final int RUNS_KEPT = 20;

    private final Map<String, byte[]> latest = new HashMap<>();

    private Commits() {}

    /** Waits for the transactions that are open, so the answer holds for as long as the job is stopped. */
    public static Commits read(Job job) {
        Commits commits = new Commits();
        TopicReader.read(job.kafka(), job.commitsTopic(), commits::take);
        return commits;
    }

    /** Does not wait, and so may lack the newest transactions. */
    public static Commits readStable(Job job) {
        Commits commits = new Commits();
        TopicReader.readStable(job.kafka(), job.commitsTopic(), commits::take);
        return commits;
    }

    /** Writes documents by their keys, all or none, in a transaction of its own. A null deletes its key. */
    public static void write(Job job, Map<String, ? extends @Nullable Object> documents) {
        if (documents.isEmpty()) {
            return;
        }
        try (DirectWriter writer = new DirectWriter(job, Map.of())) {
            documents.forEach((key, document) -> writer.write(CommitRecords.of(job, key, document)));
            writer.commit();
        }
    }

    /** For {@link #write}: deletes the marks and the repair's note. */
    public Map<String, @Nullable Object> deletionOfMarks() {
        return deletionOf(key -> key.startsWith(CommitRecords.MARK) || key.equals(CommitRecords.REPAIR));
    }

    /** For {@link #write}: deletes all that tells how far inputs were read, for a state that has not read that far. */
    public Map<String, @Nullable Object> deletionOfOffsets() {
        return deletionOf(key -> key.startsWith(CommitRecords.READ) || key.startsWith(CommitRecords.PARKED));
    }

    public Map<String, Mark> marks() {
        return all(CommitRecords.MARK, Mark.class);
    }

    public Optional<Pulse> pulse() {
        return one(CommitRecords.PULSE, Pulse.class);
    }

    public Optional<RepairNote> repair() {
        return one(CommitRecords.REPAIR, RepairNote.class);
    }

    /** The settings that the outputs are in line with, as far as this state knows: a repair from it may have changed them. */
    public Map<String, RecordedTable> writtenUnder(Ledger ledger) {
        return repair().filter(note -> note.holdsFor(ledger))
                .map(RepairNote::tables)
                .orElse(ledger.tables());
    }

    public Optional<Progress> progress(Table table, Input input, int partition) {
        return one(CommitRecords.progressKey(table, input, partition), Progress.class);
    }

    /** The next offset that an input is to read, by partition. */
    public Map<Integer, Long> offsets(String table, InputId input) {
        String prefix = CommitRecords.progressPrefix(table, input);
        Map<Integer, Long> offsets = new HashMap<>();
        all(prefix, Progress.class)
                .forEach((key, progress) ->
                        offsets.put(Integer.valueOf(key.substring(prefix.length())), progress.offset()));
        return offsets;
    }

    public Optional<ParkedInput> parked(Table table, Input input) {
        return one(CommitRecords.parkedKey(table.name(), input.id()), ParkedInput.class);
    }

    Optional<SettingsSince> since(Table table, Input input) {
        return one(CommitRecords.sinceKey(table, input), SettingsSince.class);
    }

    /** Makes this view lack the records whose keys start so. */
    void disregard(String prefix) {
        latest.keySet().removeIf(key -> key.startsWith(prefix));
    }

    public Collection<OpenExtract> openExtracts() {
        return all(CommitRecords.EXTRACT, OpenExtract.class).values();
    }

    /** Of all subtasks together. Empty until each one of the last run has said how far it is. */
    public Optional<OrderProgress> orderProgress() {
        return ofAllSubtasks(CommitRecords::ordersKey, OrderProgress.class, OrderProgress::and);
    }

    /** Empty where only the first release has written the table. */
    public Optional<InStep> inStep(Table table) {
        return one(CommitRecords.inStepKey(table.name()), InStep.class);
    }

    /** What the table was last written under. The state has the last word on that, where it can be read. */
    public Optional<RecordedTable> settings(Table table) {
        return one(CommitRecords.settingsKey(table.name()), RecordedTable.class);
    }

    /** The job, knowing the sources of the inputs that have left it. {@link Admission} holds them against the state. */
    public Job withFormerInputs(Job job) {
        return job.withTables(table -> settings(table)
                .map(written -> written.sources().complete(table))
                .orElse(table));
    }

    /**
     * What looks like a slip in the job file, by the records that have been read.
     *
     * @param inEarlierRecords is asked only about a table with a name that the job has not met since it was set
     */
    public List<String> warnings(Job job, Function<Table, List<NameUse>> inEarlierRecords) {
        Set<String> warnings = new LinkedHashSet<>();
        for (Table table : job.tables()) {
            List<NameUse> uses = all(CommitRecords.namesPrefix(table), NameUse.class).values().stream()
                    .filter(use -> table.lists(use.setting(), use.name()))
                    .toList();
            if (!NameUse.warnings(table.name(), uses).isEmpty()) {
                uses = Stream.concat(
                                uses.stream(),
                                inEarlierRecords.apply(table).stream().filter(NameUse::seen))
                        .toList();
            }
            warnings.addAll(table.hashWarnings());
            warnings.addAll(NameUse.warnings(table.name(), uses));
            warnings.addAll(SentColumns.warnings(table, sentColumns(table)));
            table.inputs().forEach(input -> one(CommitRecords.headerKey(input.topic()), String.class)
                    .ifPresent(warnings::add));
        }
        return List.copyOf(warnings);
    }

    public List<SentColumns> sentColumns(Table table) {
        return SentColumns.join(
                table,
                all(CommitRecords.columnsKey(table, ""), SentColumns.class).values());
    }

    /** The records that put what earlier writers saw into one for each input, so that restarts do not pile them up. */
    List<OutputRecord> gatherSentColumns(Job job, Table table) {
        List<OutputRecord> records = new ArrayList<>();
        all(CommitRecords.columnsKey(table, ""), SentColumns.class)
                .keySet()
                .forEach(key -> records.add(CommitRecords.of(job, key, null)));
        for (SentColumns sent : sentColumns(table)) {
            records.add(CommitRecords.of(
                    job, CommitRecords.columnsKey(table, UUID.randomUUID().toString()), sent));
        }
        return records;
    }

    /** The changes that wait, in all subtasks together. Empty until each one of the last run has counted its own. */
    public Optional<Pending> pending() {
        return ofAllSubtasks(CommitRecords::waitingKey, Pending.class, Pending::and);
    }

    /** The recent runs, newest first. */
    public List<RunCounts> runs() {
        Map<Long, RunCounts> runs = new TreeMap<>(Comparator.reverseOrder());
        all(CommitRecords.RUN, RunCounts.class).values().forEach(part -> runs.merge(part.run(), part, RunCounts::plus));
        return runs.values().stream().limit(RUNS_KEPT).toList();
    }

    /** The keys of the counts of runs that are no longer recent. */
    List<String> keysOfOldRuns() {
        List<Long> recent = runs().stream().map(RunCounts::run).toList();
        return all(CommitRecords.RUN, RunCounts.class).entrySet().stream()
                .filter(part -> !recent.contains(part.getValue().run()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private <T extends SubtaskReport> Optional<T> ofAllSubtasks(
            IntFunction<String> key, Class<T> type, BinaryOperator<T> and) {
        Optional<T> all = one(key.apply(0), type);
        for (int subtask = 1; all.isPresent() && subtask < all.get().subtasks(); subtask++) {
            T sofar = all.get();
            all = one(key.apply(subtask), type)
                    .filter(part -> part.run() == sofar.run())
                    .map(part -> and.apply(sofar, part));
        }
        return all;
    }

    private Map<String, @Nullable Object> deletionOf(Predicate<String> keys) {
        Map<String, @Nullable Object> tombstones = new HashMap<>();
        latest.keySet().stream().filter(keys).forEach(key -> tombstones.put(key, null));
        return tombstones;
    }

    private <T> Optional<T> one(String key, Class<T> type) {
        return Optional.ofNullable(latest.get(key)).map(json -> Documents.read(json, type));
    }

    private <T> Map<String, T> all(String prefix, Class<T> type) {
        Map<String, T> found = new HashMap<>();
        latest.forEach((key, json) -> {
            if (key.startsWith(prefix)) {
                found.put(key, Documents.read(json, type));
            }
        });
        return found;
    }

    private void take(ConsumerRecord<byte[], byte[]> record) {
        latest.compute(new String(record.key(), UTF_8), (key, old) -> record.value());
    }
}
