package dev.retcon.kafka.client;

import dev.retcon.kafka.client.TopicTap.Cursor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** How far back a retract log is complete. */
public final class LogReach {
    private LogReach() {}

    /**
     * The Kafka timestamp from which no partition has lost a record. One that has records left is complete from the first of
     * them on. A quiet one that has lost all is complete from its last write on, which the upsert topic of the same rows tells.
     *
     * @param start where the log starts now
     * @return empty if nothing has expired
     */
    public static Optional<Long> since(TopicTap tap, String log, Cursor start, @Nullable String upserts) {
        Cursor end = tap.end(log).filter(start::leadsTo).orElse(start);
        List<Long> bounds = new ArrayList<>();
        Set<Integer> emptied = new HashSet<>();
        for (int partition = 0; partition < start.offsets().size(); partition++) {
            if (start.offsets().get(partition) > 0) {
                OptionalLong first = tap.firstTimestamp(log, partition, start, end);
                if (first.isPresent()) {
                    // A record that has expired may share its millisecond with the first that is left.
                    bounds.add(first.getAsLong() + 1);
                } else {
                    emptied.add(partition);
                }
            }
        }
        if (!emptied.isEmpty()) {
            bounds.add(afterLastWrite(tap, upserts, emptied, start.offsets().size()));
        }
        return bounds.stream().max(Comparator.naturalOrder());
    }

    /** A time after the last write to some of a log's partitions. Without an upsert topic, only the present is sure to be one. */
    private static long afterLastWrite(TopicTap tap, @Nullable String upserts, Set<Integer> partitions, int count) {
        long now = System.currentTimeMillis();
        Cursor end = upserts == null ? null : tap.end(upserts).orElse(null);
        if (upserts == null || end == null) {
            return now + 1;
        }
        // A write that lies further back than the life of tombstones may have left no trace.
        Duration life = ObjectUtils.min(tap.tombstoneLife(upserts), Duration.ofMillis(now));
        LongAccumulator after = new LongAccumulator(Math::max, now - life.toMillis());
        // A key has the same partition in both topics only if they have equally many.
        boolean alike = end.offsets().size() == count;
        tap.read(
                upserts,
                only(end, partition -> false),
                only(end, partition -> !alike || partitions.contains(partition)),
                record -> after.accumulate(record.timestamp() + 1));
        return after.get();
    }

    /** With the offset 0 in all other partitions. */
    private static Cursor only(Cursor cursor, IntPredicate partitions) {
        return new Cursor(
                cursor.topicId(),
                IntStream.range(0, cursor.offsets().size())
                        .mapToObj(partition ->
                                partitions.test(partition) ? cursor.offsets().get(partition) : 0L)
                        .toList());
    }
}
