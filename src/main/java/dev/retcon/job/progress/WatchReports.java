package dev.retcon.job.progress;

import dev.retcon.config.Input;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.input.watch.InputWatch;
import dev.retcon.input.watch.Observations;
import dev.retcon.input.watch.SentColumns;
import dev.retcon.input.watch.SentFields;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what one reader of an input writes to the commits topic about the names in its records, and knows how many of
 * the input's fields are new.
 */
public final class WatchReports {
    /** The list of a wide row is long and its counts change all the time, so counts alone seldom cause a report. */
    private static final Duration COUNTS_INTERVAL = Duration.ofMinutes(5);

    private static final double COUNTS_GROWTH = 1.1;

    private final Table table;
    private final Input input;
    private final InputWatch watch;
    private final String writer;
    private final Supplier<Commits> commits;
    private final Set<NameUse> reportedNames = new HashSet<>();
    private @Nullable SentColumns reportedColumns;
    private @Nullable Gist reportedGist;
    private long observedRows;
    private long reportedRows;
    private Instant reportedAt = Instant.EPOCH;
    private volatile int newFields;

    /**
     * The part of {@link SentFields} that warnings depend on.
     *
     * @param current the fields that have had a value since the newest of all first came
     */
    private record Gist(Set<String> fields, Set<String> current, Set<String> nulls, Set<String> twins) {
        static Gist of(SentFields sent) {
            return new Gist(sent.fields().keySet(), sent.current(), sent.nulls(), sent.twins());
        }
    }

    /** @param commits reads the commits topic. It is called now, and again when a field comes that this reader has not met */
    public WatchReports(Table table, Input input, InputWatch watch, String writer, Supplier<Commits> commits) {
        this.table = table;
        this.input = input;
        this.watch = watch;
        this.writer = writer;
        this.commits = commits;
        countNewFields(Observations.NONE);
    }

    /** For the metric. Any thread may ask. */
    public int newFields() {
        return newFields;
    }

    /** Hands over the documents that are due, by their keys. */
    public void report(boolean hasRead, BiConsumer<String, Object> out) {
        boolean countsAreStale = observedRows > reportedRows && Instant.now().isAfter(reportedAt.plus(COUNTS_INTERVAL));
        if (!hasRead && !countsAreStale) {
            return;
        }
        Observations seen = watch.observations();
        observedRows = watch.rows();
        seen.names().stream()
                .filter(reportedNames::add)
                .forEach(use -> out.accept(CommitRecords.nameKey(table, use), use));
        for (SentColumns sent : seen.columns()) {
            if (!sent.equals(reportedColumns)) {
                reportedColumns = sent;
                out.accept(CommitRecords.columnsKey(table, writer), sent);
            }
        }
        for (SentFields sent : seen.fields()) {
            Gist gist = Gist.of(sent);
            boolean hasMoreFields = reportedGist == null || !reportedGist.fields.equals(gist.fields);
            if (hasMoreFields && !sent.unused(table, input).isEmpty()) {
                countNewFields(seen);
            }
            if (!gist.equals(reportedGist) || countsAreStale || observedRows >= reportedRows * COUNTS_GROWTH) {
                reportedGist = gist;
                reportedRows = observedRows;
                reportedAt = Instant.now();
                out.accept(CommitRecords.fieldsKey(table, writer), sent);
            }
        }
    }

    /** Whether a field is new depends on what earlier runs and the other subtasks have seen. */
    private void countNewFields(Observations own) {
        if (!table.columns().isEmpty()) {
            newFields = new JobProgress(commits.get())
                    .observations(table)
                    .plus(own)
                    .fieldsOf(table, input)
                    .map(sent -> sent.newcomers(table, input).size())
                    .orElse(0);
        }
    }
}
