package dev.retcon.kafka.client;

import dev.retcon.kafka.client.TopicTap.Cursor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** How far back a retract log is complete. */
public final class LogReach {
    private LogReach() {}

    /**
     * As {@link TopicTap#completeSince}, but more exact for a quiet partition that has lost all its records. That one is
     * complete from its last write on, which the upsert topic of the same rows tells.
     *
     * @return a Kafka timestamp; empty if nothing has expired
     */
    public static Optional<Long> since(TopicTap tap, String log, Cursor start, @Nullable String upserts) {
        List<Long> ends = tap.end(log).orElse(start).offsets();
        List<Long> starts = start.offsets();
        IntPredicate emptied = partition -> starts.get(partition) > 0 && starts.get(partition) >= ends.get(partition);
        Cursor written = upserts == null ? null : tap.end(upserts).orElse(null);
        if (upserts == null
                || written == null
                || IntStream.range(0, starts.size()).noneMatch(emptied)) {
            return tap.completeSince(log, start);
        }
        long now = System.currentTimeMillis();
        // A write that lies further back than this may have left no tombstone.
        long[] last = {
            now
                    - ObjectUtils.min(tap.tombstoneLife(upserts), Duration.ofMillis(now))
                            .toMillis()
        };
        boolean alike = written.offsets().size() == starts.size();
        tap.read(
                upserts,
                only(written, partition -> false),
                only(written, partition -> !alike || emptied.test(partition)),
                record -> last[0] = Math.max(last[0], record.timestamp() + 1));
        return Optional.of(Math.max(
                last[0], tap.completeSince(log, only(start, emptied.negate())).orElse(0L)));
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
