package dev.retcon.kafka.client;

import dev.retcon.config.Job;
import dev.retcon.model.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.SecurityUtils;

/** Finds the rights that a job lacks before it starts, all at once, where the job would fail on one after another. */
final class Rights {
    private Rights() {}

    static void check(Admin admin, Job job) {
        // Kafka does not tell who may write to a group or a transaction. But that right implies the one to describe it.
        KafkaFuture<?> group = admin.listConsumerGroupOffsets(job.groupId()).all();
        KafkaFuture<?> transaction =
                admin.describeTransactions(List.of(Transactions.id(job, "0-1"))).all();
        List<String> missing = new ArrayList<>();
        for (TopicUse use : TopicUse.of(job)) {
            List<AclOperation> lacking = lacking(admin, use);
            if (!lacking.isEmpty()) {
                missing.add(onTopic(lacking, use));
            }
        }
        if (isDenied(group)) {
            missing.add("Read on the group " + job.groupId());
        }
        if (isDenied(transaction)) {
            missing.add("Write on the transactional ids with the prefix " + job.transactionalIdPrefix());
        }
        if (!missing.isEmpty()) {
            throw new Refusal(askFor(missing));
        }
    }

    static String askFor(List<String> missing) {
        return "The Kafka user lacks rights. Ask for: " + String.join("; ", missing) + ".";
    }

    static String onTopic(List<AclOperation> rights, TopicUse use) {
        return names(rights) + " on the topic " + use.topic();
    }

    static String names(List<AclOperation> rights) {
        return rights.stream().map(SecurityUtils::operationName).collect(Collectors.joining(", "));
    }

    private static List<AclOperation> lacking(Admin admin, TopicUse use) {
        DescribeTopicsOptions options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
        try {
            // Brokers that do not tell answer with nothing.
            Set<AclOperation> granted = Answers.awaitUnless(
                            UnknownTopicOrPartitionException.class,
                            admin.describeTopics(List.of(use.topic()), options).allTopicNames())
                    .map(topics -> topics.get(use.topic()))
                    .map(TopicDescription::authorizedOperations)
                    .orElse(Set.of());
            return use.rights().stream()
                    .filter(right -> !granted.isEmpty() && !granted.contains(right))
                    .toList();
        } catch (TopicAuthorizationException e) {
            return use.rights();
        }
    }

    /** Any other answer, such as that there is no such transaction yet, means that the question was allowed. */
    private static boolean isDenied(KafkaFuture<?> answer) {
        try {
            Answers.await(answer);
            return false;
        } catch (ApiException e) {
            return e instanceof AuthorizationException;
        }
    }
}
