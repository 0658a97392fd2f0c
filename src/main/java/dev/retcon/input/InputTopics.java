package dev.retcon.input;

import dev.retcon.engine.model.InputRecord;
import java.util.Map;
import java.util.function.Predicate;

/** The input topics as a command reads them. A topic that does not exist has no partitions and no records. */
public interface InputTopics {
    /**
     * What a topic holds now.
     *
     * @param id tells it from an earlier topic of the same name
     * @param compacted whether records may be missing between others, as far as the user may know
     * @param starts by partition, the first offset that has not expired
     * @param ends by partition, the offset after its last committed record
     */
    record Extent(String id, boolean compacted, Map<Integer, Long> starts, Map<Integer, Long> ends) {
        public long start(int partition) {
            return starts.getOrDefault(partition, 0L);
        }

        public long end(int partition) {
            return ends.getOrDefault(partition, 0L);
        }
    }

    Extent extent(String topic);

    /** The same as the extent's ends, for a user who may lack the right to see the topic's settings. */
    Map<Integer, Long> ends(String topic);

    /** The first offset with this timestamp or a later one, in the partitions that have such a record. */
    Map<Integer, Long> firstSince(String topic, long timestamp);

    /**
     * Offers the records of the partitions in {@code ends}, each partition's in order, for as long as the visitor returns
     * true. A partition that {@code from} lacks is read from its start.
     */
    void scan(String topic, Map<Integer, Long> from, Map<Integer, Long> ends, Predicate<InputRecord> visitor);
}
