package dev.retcon.engine.orders;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers records of one topic, each partition's in order, into {@link Span}s. */
public final class SpanBuilder {
    /** So that an order fits a record, and stays small in the job's state. */
    public static final int MOST = 20_000;

    private final String topic;
    private final String topicId;
    private final Map<Integer, List<Long>> bounds = new TreeMap<>();
    private int count;
    private long since = Long.MAX_VALUE;
    private long until;

    public SpanBuilder(String topic, String topicId) {
        this.topic = topic;
        this.topicId = topicId;
    }

    /** @param follows whether no other record has ever lain between this one and the last that was added */
    public void add(int partition, long offset, long timestamp, boolean follows) {
        List<Long> runs = bounds.computeIfAbsent(partition, first -> new ArrayList<>());
        if (!runs.isEmpty() && (follows || offset == runs.get(runs.size() - 1) + 1)) {
            runs.set(runs.size() - 1, offset);
        } else if (++count <= MOST) {
            runs.addAll(List.of(offset, offset));
        }
        since = Math.min(since, timestamp);
        until = Math.max(until, timestamp);
    }

    public boolean areTooMany() {
        return count > MOST;
    }

    /** None, if they are too many. */
    public List<Span> spans() {
        List<Span> spans = new ArrayList<>();
        bounds.forEach((partition, runs) -> spans.add(new Span(
                topic,
                topicId,
                partition,
                runs.stream().mapToLong(Long::longValue).toArray(),
                since,
                until,
                since < 0)));
        return areTooMany() ? List.of() : spans;
    }
}
