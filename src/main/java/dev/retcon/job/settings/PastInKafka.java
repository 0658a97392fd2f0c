package dev.retcon.job.settings;

import dev.retcon.config.Input;
import dev.retcon.config.Job;
import dev.retcon.config.Table;
import dev.retcon.engine.model.Change;
import dev.retcon.engine.model.Edit;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.InputRecord;
import dev.retcon.engine.model.Refusal;
import dev.retcon.input.TopicDecoder;
import dev.retcon.input.registry.RegistryDown;
import dev.retcon.input.watch.Observations;
import dev.retcon.job.progress.JobProgress;
import dev.retcon.kafka.client.TopicHistory;
import dev.retcon.kafka.client.TopicReader;
import dev.retcon.kafka.commits.CommitRecords;
import dev.retcon.kafka.commits.Commits;
import dev.retcon.kafka.inputs.BrokerInputs;
import dev.retcon.kafka.orders.OrderLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.common.errors.AuthorizationException;

/** A table's past, as the job's topics tell it. */
record PastInKafka(Job job, Table table, Commits commits) implements TablePast {
    /** So many records are looked at from each end of a partition. */
    private static final int SAMPLE = 500;

    @Override
    public boolean isPruned() {
        return OrderLog.read(job).horizons().containsKey(table.name());
    }

    @Override
    public boolean mayHaveImported(RecordedTable recorded) {
        for (String text : recorded.sources().byInput().keySet()) {
            List<SettingValues> had = settingsOf(InputId.parse(text));
            boolean forgotten = had.contains(SettingValues.UNKNOWN)
                    || (had.isEmpty() && !recorded.inputs().containsKey(text));
            if (forgotten || had.stream().anyMatch(settings -> settings.has("until"))) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean hasHadRecords(String topic) {
        return TopicHistory.hasHadRecords(job.kafka(), topic);
    }

    @Override
    public Map<Integer, Long> offsets(InputId input) {
        return new JobProgress(commits).offsets(table.name(), input);
    }

    @Override
    public Set<String> columnsInReadRecords() {
        Set<String> columns = new HashSet<>();
        Observations seen = new JobProgress(commits).observations(table);
        table.inputs().forEach(input -> seen.fieldsOf(table, input).ifPresent(sent -> table.columns().keySet().stream()
                .filter(column -> sent.lastValue(input, column).isPresent())
                .forEach(columns::add)));
        // The job's list lacks the members of unused objects, and what an earlier release has read.
        try {
            table.inputs()
                    .forEach(input -> sample(input, change -> {
                        for (int i = 0; i < change.patch().size(); i++) {
                            if (!(change.patch().value(i) instanceof Edit.Clear)) {
                                columns.add(change.patch().name(i));
                            }
                        }
                    }));
        } catch (AuthorizationException | RegistryDown | Refusal unreadable) {
            // The answer serves only a hint, which is no reason to refuse a start.
            return columns;
        }
        return columns;
    }

    private void sample(Input input, Consumer<Change> out) {
        TopicDecoder decoder = new TopicDecoder(table, input.topic(), input::equals);
        Map<Integer, Long> starts = new HashMap<>();
        TopicReader.starts(job.kafka(), input.topic())
                .forEach((partition, start) -> starts.put(partition.partition(), start));
        Map<Integer, Long> read = offsets(input.id());
        read.entrySet().removeIf(end -> end.getValue() <= starts.getOrDefault(end.getKey(), Long.MAX_VALUE));
        Map<Integer, Long> endsOfFirst = new HashMap<>(read);
        endsOfFirst.replaceAll((partition, end) -> Math.min(end, starts.getOrDefault(partition, 0L) + SAMPLE));
        Map<Integer, Long> startsOfLast = new HashMap<>(read);
        startsOfLast.replaceAll((partition, end) -> Math.max(end - SAMPLE, endsOfFirst.getOrDefault(partition, 0L)));
        Predicate<InputRecord> visitor = record -> {
            decoder.decode(record).changes().forEach(keyed -> out.accept(keyed.change()));
            return true;
        };
        new BrokerInputs(job).scan(input.topic(), Map.of(), endsOfFirst, visitor);
        new BrokerInputs(job).scan(input.topic(), startsOfLast, read, visitor);
    }

    private List<SettingValues> settingsOf(InputId input) {
        List<SettingValues> had = new ArrayList<>();
        commits.one(CommitRecords.parkedKey(table.name(), input), ParkedInput.class)
                .ifPresent(parked -> had.add(parked.settings()));
        commits.one(CommitRecords.SINCE + input.path(table.name()), SettingsSince.class)
                .ifPresent(since -> {
                    had.add(since.settings());
                    had.addAll(since.earlier());
                });
        return had;
    }
}
