package dev.retcon.mend.undo;

import dev.retcon.engine.model.Refusal;
import dev.retcon.engine.orders.Span;
import dev.retcon.input.InputTopics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The records that a user means.
 *
 * @param what says in words how the user named them
 * @param known the records whose offsets are known
 * @param lost ranges in which further ones may have expired or been compacted away. The job picks those out by the
 *     arrival times that it has stored
 * @param files the receipts of the loaded files among them, by name
 * @param notes what the user should know of them
 */
public record Choice(String what, List<Span> known, List<Span> lost, List<String> files, List<String> notes) {
    /** Offsets past the partition's end are left out, as the records that will take them are not meant. */
    public static Choice ofOffsets(InputTopics inputs, String topicName, int partition, long first, long last) {
        InputTopic topic = InputTopic.of(inputs, topicName);
        long[] run = {first, Math.min(last, topic.extent().end(partition) - 1)};
        List<Span> held = topic.find(Map.of(partition, first), last, record -> true);
        boolean whole =
                first >= topic.extent().start(partition) && !topic.extent().compacted();
        if (run[0] > run[1] || (whole && held.isEmpty())) {
            throw new Refusal("There are no records at these offsets. " + offsetsOf(topic));
        }
        long until = held.stream().mapToLong(Span::until).reduce(System.currentTimeMillis(), Math::max);
        return new Choice(
                "offsets " + run[0] + "-" + run[1] + " of " + topicName + ", partition " + partition,
                whole ? held : List.of(new Span(topicName, topic.id(), partition, run, 0, until, false)),
                List.of(),
                List.of(),
                List.of());
    }

    /** By Kafka timestamps, with both ends included. */
    public static Choice ofArrivals(InputTopics inputs, List<String> topics, long since, long until) {
        List<Span> known = new ArrayList<>();
        List<Span> lost = new ArrayList<>();
        List<String> there = new ArrayList<>();
        for (String name : topics) {
            InputTopic topic = InputTopic.of(inputs, name);
            Map<Integer, Long> first = inputs.firstSince(name, since);
            Map<Integer, Long> oldest = inputs.firstSince(name, 0);
            known.addAll(topic.find(
                    first, Long.MAX_VALUE, record -> record.timestamp() >= since && record.timestamp() <= until));
            topic.extent().ends().forEach((partition, end) -> {
                boolean reachesExpired = topic.extent().start(partition) > 0
                        && first.getOrDefault(partition, end).equals(oldest.getOrDefault(partition, end));
                if (end > 0 && (reachesExpired || topic.extent().compacted())) {
                    lost.add(new Span(name, topic.id(), partition, new long[] {0, end - 1}, since, until, false));
                }
            });
            there.add(arrivalsOf(topic));
        }
        String what = "what arrived from " + Instant.ofEpochMilli(since) + " to " + Instant.ofEpochMilli(until);
        if (known.isEmpty() && lost.isEmpty()) {
            throw new Refusal("There is no record among " + what + ". " + String.join(" ", there));
        }
        return new Choice(what, known, lost, List.of(), List.of());
    }

    private static String offsetsOf(InputTopic topic) {
        String partitions = topic.extent().ends().entrySet().stream()
                .map(end ->
                        (end.getValue() == 0 ? "none" : "0-" + (end.getValue() - 1)) + " in partition " + end.getKey())
                .collect(Collectors.joining(", "));
        return topic.name() + (partitions.isEmpty() ? " does not exist." : " has had " + partitions + ".");
    }

    private static String arrivalsOf(InputTopic topic) {
        return topic.oldest().stream()
                .mapToObj(oldest -> topic.name() + " has records from " + Instant.ofEpochMilli(oldest) + " on.")
                .findAny()
                .orElse(topic.name() + " has no records.");
    }
}
