package dev.retcon.mend.rebuild;

import dev.retcon.config.Table;
import dev.retcon.engine.model.InputId;
import dev.retcon.engine.model.LogPlace;
import dev.retcon.engine.orders.Undo;
import dev.retcon.engine.orders.UndoIndex;
import dev.retcon.kafka.client.TopicFacts;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * What a rebuild derives again, and from what, as every step sees it.
 *
 * @param subjects by table
 */
record Scope(
        Map<String, Subject> subjects,
        List<Log> logs,
        List<Undo> undos,
        Map<String, TopicFacts> topics,
        String rejectedTopic)
        implements Serializable {

    /**
     * One table, and the settings that its stored changes were read with.
     *
     * @param oldFields by input and then by column
     * @param endsChange whether the ends of imported rows would now be stored in another way
     */
    record Subject(
            Table table,
            boolean hasState,
            Map<String, String> oldTypes,
            Map<String, Map<String, String>> oldFields,
            boolean endsChange)
            implements Serializable {}

    /**
     * One topic, as one table reads it.
     *
     * @param read by input and then by partition, the offset before which the job had read it
     * @param replaced whether it was made anew since then
     */
    record Log(
            Table table,
            String topic,
            Map<TopicPartition, Long> ends,
            Map<InputId, Map<Integer, Long>> read,
            boolean replaced)
            implements Serializable {
        boolean wasRead(LogPlace place) {
            return place.offset() < read.getOrDefault(place.input(), Map.of()).getOrDefault(place.partition(), 0L);
        }

        boolean wasReadByAny(int partition, long offset) {
            return read.values().stream().anyMatch(next -> offset < next.getOrDefault(partition, 0L));
        }
    }

    /** -1 if the table is not rebuilt, or no longer reads the topic. */
    int logOf(String table, String topic) {
        for (int i = 0; i < logs.size(); i++) {
            if (logs.get(i).topic().equals(topic) && logs.get(i).table().name().equals(table)) {
                return i;
            }
        }
        return -1;
    }

    UndoIndex undoIndex() {
        return UndoIndex.of(undos, TopicFacts.ids(topics));
    }
}
