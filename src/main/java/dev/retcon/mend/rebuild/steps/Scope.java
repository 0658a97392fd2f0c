package dev.retcon.mend.rebuild.steps;

import dev.retcon.config.ColumnType;
import dev.retcon.config.Table;
import dev.retcon.engine.TableKey;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Inheritance;
import dev.retcon.engine.orders.Prune;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.engine.timeline.prune.Horizon;
import dev.retcon.input.mapping.Refit;
import dev.retcon.job.settings.RecordedTable;
import dev.retcon.job.settings.SettingsEdit;
import dev.retcon.kafka.client.TopicFacts;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What a rebuild derives again, and from what, as every step sees it.
 *
 * @param subjects the tables that are rebuilt, by name
 */
public record Scope(
        Map<String, Subject> subjects,
        List<Log> logs,
        List<Undo> undos,
        List<Prune> prunes,
        List<Inheritance> inherited,
        Map<String, TopicFacts> topics,
        String rejectedTopic)
        implements Serializable {

    /**
     * One table, and the settings that its stored changes were read with.
     *
     * @param oldFields by input and then by column
     * @param endsChange whether the ends of imported rows would now be stored in another way
     */
    public record Subject(
            Table table,
            boolean hasState,
            Map<String, String> oldTypes,
            Map<String, Map<String, String>> oldFields,
            boolean endsChange)
            implements Serializable {
        /** @param edits from {@code before} to the present job file */
        public static Subject of(Table table, boolean hasState, RecordedTable before, SettingsEdit edits) {
            Map<String, Map<String, String>> fields = new HashMap<>();
            for (String input : before.inputs().keySet()) {
                fields.put(input, texts(edits.oldSourceFields(input), from -> String.join(" or ", from)));
            }
            return new Subject(
                    table, hasState, texts(before.types(), ColumnType::toString), fields, edits.changesValidTo());
        }

        private static <T> Map<String, String> texts(Map<String, T> byColumn, Function<T, String> spell) {
            return byColumn.entrySet().stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, entry -> spell.apply(entry.getValue())));
        }
    }

    /**
     * One topic, as one table reads it.
     *
     * @param ends by partition, the offset before which the rebuild reads it
     * @param read by input and then by partition, the offset before which the job had read it
     * @param replaced whether it was made anew since then
     * @param readAsNow whether the job has read all of it under the settings that its inputs have now
     */
    public record Log(
            Table table,
            String topic,
            Map<Integer, Long> ends,
            Map<InputId, Map<Integer, Long>> read,
            boolean replaced,
            boolean readAsNow)
            implements Serializable {
        boolean wasRead(LogPlace place) {
            return place.offset() < read.getOrDefault(place.input(), Map.of()).getOrDefault(place.partition(), 0L);
        }

        boolean wasReadByAny(int partition, long offset) {
            return read.values().stream().anyMatch(next -> offset < next.getOrDefault(partition, 0L));
        }
    }

    /** The index among the logs; -1 if the table is not rebuilt, or no longer reads the topic. */
    public int logOf(String table, String topic) {
        for (int i = 0; i < logs.size(); i++) {
            if (logs.get(i).topic().equals(topic) && logs.get(i).table().name().equals(table)) {
                return i;
            }
        }
        return -1;
    }

    /** A stored key, as the present job file would clean it. */
    TableKey cleaned(TableKey key) {
        Subject subject = subjects.get(key.table());
        return subject == null ? key : new TableKey(key.table(), Refit.key(subject.table(), key.key()));
    }

    Horizon horizonOf(String table) {
        return prunes.stream()
                .filter(prune -> prune.table().equals(table))
                .map(Prune::horizon)
                .reduce(Horizon.NONE, Horizon::and);
    }

    UndoIndex undoIndex() {
        return UndoIndex.of(undos, TopicFacts.ids(topics));
    }
}
