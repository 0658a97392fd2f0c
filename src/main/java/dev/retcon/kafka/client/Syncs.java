package dev.retcon.kafka.client;

import dev.retcon.config.Job;
import dev.retcon.config.Output;
import dev.retcon.engine.model.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;

/** The syncs of a job, as their {@link SyncReport}s tell of them. */
public final class Syncs {
    private Syncs() {}

    /**
     * How far one sync is behind.
     *
     * @param since the Kafka timestamp of the oldest record that it has not copied; empty if there is none
     */
    public record Lag(String target, List<String> topics, OptionalLong since) {}

    /** In the order of their targets. A sync of topics that the job no longer writes is left out. */
    public static List<Lag> lags(Job job) {
        Set<String> outputs = job.tables().stream()
                .flatMap(table -> table.outputs().stream())
                .map(Output::topic)
                .collect(Collectors.toSet());
        List<Lag> lags = new ArrayList<>();
        try (Admin admin = Clients.admin(job.kafka())) {
            for (String target : targets(admin, job)) {
                Map<TopicPartition, Long> copied = new HashMap<>();
                Answers.await(admin.listConsumerGroupOffsets(groupPrefix(job) + target)
                                .partitionsToOffsetAndMetadata())
                        .forEach((partition, offset) -> {
                            if (offset != null && outputs.contains(partition.topic())) {
                                copied.put(partition, offset.offset());
                            }
                        });
                if (!copied.isEmpty()) {
                    lags.add(lag(job, target, copied));
                }
            }
        }
        return lags;
    }

    /** Takes a sync off the list. One that still runs comes back with its next report. */
    public static void forget(Job job, String target) {
        try (Admin admin = Clients.admin(job.kafka())) {
            List<String> targets = targets(admin, job);
            if (!targets.contains(target)) {
                throw new Refusal("The job has no sync to " + target + "."
                        + (targets.isEmpty() ? "" : " It has: " + String.join(", ", targets) + "."));
            }
            String group = groupPrefix(job) + target;
            try {
                Answers.await(admin.deleteConsumerGroups(List.of(group)).all());
            } catch (GroupAuthorizationException denied) {
                throw new Refusal(Rights.askFor(List.of("Delete on the group " + group)));
            }
        }
    }

    static String groupPrefix(Job job) {
        return job.groupId() + ".sync.";
    }

    /** A broker lists only the groups that the user may see, so this needs no right on the cluster. */
    private static List<String> targets(Admin admin, Job job) {
        String prefix = groupPrefix(job);
        return Answers.await(admin.listGroups().all()).stream()
                .map(GroupListing::groupId)
                .filter(group -> group.startsWith(prefix))
                .map(group -> group.substring(prefix.length()))
                .sorted()
                .toList();
    }

    private static Lag lag(Job job, String target, Map<TopicPartition, Long> copied) {
        List<String> topics = copied.keySet().stream()
                .map(TopicPartition::topic)
                .distinct()
                .sorted()
                .toList();
        Map<TopicPartition, Long> ends = new HashMap<>();
        topics.forEach(topic -> ends.putAll(TopicReader.stableEnds(job.kafka(), topic)));
        return new Lag(target, topics, TopicReader.oldest(job.kafka(), copied, ends));
    }
}
