package dev.retcon.engine.orders;

import dev.retcon.engine.model.Moment;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says where {@code load} put a file, so that {@code undo} need not search the topic. One is written before the file
 * and one after it, and the same for the records that close an extract. The job passes over them.
 *
 * @param id the load's
 * @param number its place among the load's receipts
 * @param from by partition, an offset that none of the file's records lies before
 * @param spans its records; empty until the file has ended, and if they lie in too many runs
 * @param records how many were sent; -1 until the file has ended
 * @param part null unless it is of an extract
 */
public record Receipt(
        String id,
        int number,
        long at,
        String file,
        String topic,
        String topicId,
        Map<Integer, Long> from,
        List<Span> spans,
        long records,
        @Nullable Part part)
        implements Order {
    public Receipt {
        Stream.of(id, file, topic, topicId, from).forEach(Objects::requireNonNull);
        spans = List.copyOf(spans);
    }

    /**
     * A file's share in an extract.
     *
     * @param taken as it was typed, and {@code time} and {@code nanos} as it was read
     * @param path tells the file from others of its name; empty for standard input
     * @param fault why the extract must not be closed unasked
     * @param closes whether these are the records that close it, and no rows
     * @param scopes how many rows it has of each scope; null for an input without scopes
     */
    public record Part(
            String taken,
            long time,
            long nanos,
            String path,
            long rows,
            @Nullable String fault,
            boolean closes,
            @Nullable Map<String, Long> scopes) {
        Moment moment() {
            return new Moment(time, nanos);
        }
    }

    public Receipt ended(List<Span> found, long sent, @Nullable Part share) {
        return new Receipt(id, number, at, file, topic, topicId, from, found, sent, share);
    }

    @Override
    public Receipt leftBehind() {
        return ended(spans.stream().map(Span::leftBehind).toList(), records, part);
    }

    public boolean hasEnded() {
        return records >= 0;
    }

    public boolean closes() {
        return part != null && part.closes;
    }

    /** The same before and after the file. */
    public String name() {
        return id + "/" + number;
    }
}
