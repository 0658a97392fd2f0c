package dev.retcon.load;

import dev.retcon.config.Job;
import dev.retcon.config.NameUse;
import dev.retcon.config.Table;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.SentColumns;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.commits.Commits;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds what may be slips in a job file, by the records that its decoders have seen: names that never come, columns that
 * go unhashed, and columns that one input's full rows clear for another.
 */
public final class InputWarnings {

    private InputWarnings() {}

    /** By what these decoders of the table have seen. */
    public static List<String> of(Table table, List<RecordDecoder> decoders) {
        return of(table, decoders, sentColumns(decoders));
    }

    /** Also by what the inputs that share their row have, whether or not the job has read that yet. */
    static List<String> afterLoad(Job job, Table table, List<RecordDecoder> decoders) {
        List<SentColumns> loaded = sentColumns(decoders);
        return of(
                table,
                decoders,
                loaded.isEmpty()
                        ? loaded
                        : Samples.ifReadable(() -> {
                            List<SentColumns> sent = new ArrayList<>(loaded);
                            SentColumns.sharing(table).forEach(input -> Samples.decoded(job, table, input)
                                    .sentColumns()
                                    .ifPresent(sent::add));
                            sent.addAll(new JobProgress(Commits.readStable(job)).sentColumns(table));
                            return sent;
                        }));
    }

    /** The job looks out for a name only once its job file has it. The first records of the inputs tell of the time before. */
    public static List<NameUse> namesInTopics(Job job, Table table) {
        return table.inputs().stream()
                .flatMap(input -> Samples.ifReadable(
                        () -> Samples.decoded(job, table, input).names())
                        .stream())
                .toList();
    }

    private static List<String> of(Table table, List<RecordDecoder> decoders, List<SentColumns> sent) {
        List<String> warnings = new ArrayList<>(table.hashWarnings());
        warnings.addAll(NameUse.warnings(
                table.name(),
                decoders.stream().flatMap(decoder -> decoder.names().stream()).toList()));
        warnings.addAll(SentColumns.warnings(table, sent));
        return warnings;
    }

    private static List<SentColumns> sentColumns(List<RecordDecoder> decoders) {
        return decoders.stream()
                .flatMap(decoder -> decoder.sentColumns().stream())
                .toList();
    }
}
