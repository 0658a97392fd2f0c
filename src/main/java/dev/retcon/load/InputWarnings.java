package dev.retcon.load;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.InputTopics;
import dev.retcon.input.RecordDecoder;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.input.watch.Observations;
import dev.retcon.input.watch.SentColumns;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.errors.AuthorizationException;

/** Gathers what is known of a table's records, from the job and from a command's own decoders, and warns of slips. */
public final class InputWarnings {
    /** How much of an input is read to learn of records that the job has not watched, or not yet. */
    private static final int SAMPLE = 5_000;

    private InputWarnings() {}

    /** By all records that the job has read. */
    public static List<String> of(Job job, Commits commits) {
        JobProgress progress = new JobProgress(commits);
        Set<String> warnings = new LinkedHashSet<>();
        for (Table table : job.tables()) {
            warnings.addAll(progress.observations(table).warnings(table, () -> sample(job, table)));
            warnings.addAll(progress.headerWarnings(table));
        }
        return List.copyOf(warnings);
    }

    /** Also by what came before this load, whether or not the job has read that yet. */
    static List<String> afterLoad(Job job, Table table, List<RecordDecoder> decoders) {
        Observations ofJob = ifReadable(() -> new JobProgress(Commits.readStable(job)).observations(table));
        Observations seen = ofJob.plus(RecordDecoder.seenBy(decoders));
        boolean needsEarlierLoads = !SentColumns.sharing(table).isEmpty()
                || (ofJob.fields().isEmpty() && !table.columns().isEmpty());
        return needsEarlierLoads
                ? seen.plus(sample(job, table)).warnings(table, () -> Observations.NONE)
                : seen.warnings(table, () -> sample(job, table));
    }

    private static Observations sample(Job job, Table table) {
        return table.inputs().stream()
                .map(input -> ifReadable(() -> sample(job, table, input)))
                .reduce(Observations.NONE, Observations::plus);
    }

    private static Observations sample(Job job, Table table, Input input) {
        InputTopics topics = new BrokerInputs(job);
        TopicDecoder decoder = new TopicDecoder(table, input.topic(), input::equals);
        int[] read = {0};
        decoder.scan(topics, topics.ends(input.topic()), decoded -> ++read[0] < SAMPLE);
        return RecordDecoder.seenBy(decoder.decoders());
    }

    /** A command needs neither the right to read the inputs, nor their schemas and secrets, just for a warning. */
    private static Observations ifReadable(Supplier<Observations> read) {
        try {
            return read.get();
        } catch (AuthorizationException | RegistryDown | Refusal unreadable) {
            return Observations.NONE;
        }
    }
}
