package dev.retcon.kafka.client;

import dev.retcon.config.Job;
import dev.retcon.engine.model.Refusal;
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
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.utils.SecurityUtils;

/** Finds the rights that a job lacks before it starts, all at once, where the job would fail on one after another. */
final class Rights {
    private Rights() {}

    static void check(Admin admin, Job job) {
        // Kafka does not tell who may write to a group or a transaction. But that right implies the one to describe it.
        KafkaFuture<?> group = admin.listConsumerGroupOffsets(job.groupId()).all();
        KafkaFuture<?> transaction = admin.describeTransactions(List.of(Transactions.sinkPrefix(job) + "-0-0"))
                .all();
        if (failsWith(UnsupportedVersionException.class, transaction)) {
            throw new Refusal(
                    "The Kafka broker at " + job.kafka().broker() + " has no transactions, or cannot describe them as"
                            + " Kafka 3.0 and later do. Retcon needs them to write exactly once. Use a version or a tier that has them.");
        }
        List<String> missing = new ArrayList<>();
        for (TopicUse use : TopicUse.of(job)) {
            List<AclOperation> lacking = lacking(admin, use);
            if (!lacking.isEmpty()) {
                missing.add(onTopic(lacking, use));
            }
        }
        if (failsWith(AuthorizationException.class, group)) {
            missing.add("Read on the group " + job.groupId());
        }
        if (failsWith(AuthorizationException.class, transaction)) {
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
    private static boolean failsWith(Class<? extends ApiException> fault, KafkaFuture<?> answer) {
        try {
            Answers.await(answer);
            return false;
        } catch (ApiException e) {
            return fault.isInstance(e);
        }
    }
}
