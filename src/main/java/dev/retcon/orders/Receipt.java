package dev.retcon.orders;

import java.util.Map;

/**
 * Says where {@code load} put a file, so that {@code undo} need not search the topic. One is written before the file and
 * one after it. The job passes over them.
 *
 * @param id the load's
 * @param first by partition, an offset that none of the file's records lies before
 * @param last by partition, that of its last record; empty until the load has ended
 * @param records how many were sent; -1 until the load has ended
 */
public record Receipt(
        String id,
        long at,
        String file,
        String topic,
        String topicId,
        Map<Integer, Long> first,
        Map<Integer, Long> last,
        long records)
        implements Order {
    public boolean ended() {
        return records >= 0;
    }
}
