package dev.retcon.orders;

import java.util.List;
import java.util.Map;

/**
 * Says where {@code load} put a file, so that {@code undo} need not search the topic. One is written before the file
 * and one after it. The job passes over them.
 *
 * @param id the load's
 * @param from by partition, an offset that none of the file's records lies before
 * @param spans its records; empty until the file has ended, and if they lie in too many runs
 * @param records how many were sent; -1 until the file has ended
 */
public record Receipt(
        String id,
        long at,
        String file,
        String topic,
        String topicId,
        Map<Integer, Long> from,
        List<Span> spans,
        long records)
        implements Order {
    public Receipt ended(List<Span> found, long sent) {
        return new Receipt(id, at, file, topic, topicId, from, found, sent);
    }

    public boolean hasEnded() {
        return records >= 0;
    }
}
